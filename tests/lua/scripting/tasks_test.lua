local physics = sinew.physics

local function ball(y) return physics.body{ shape = physics.sphere(0.5), position = { 0, y or 0, 0 } } end

sinew.test("a task starts at once, with its arguments", function(t)
  local seen
  local task = sinew.task(function(...) seen = table.pack(...) end, 1, nil, "c")
  t:equal(seen, { 1, nil, "c", n = 3 })
  t:equal(task.alive, false)
end)

sinew.test("a task resumes after update, once its ticks have finished", function(t)
  local log = {}
  function sinew.update() log[#log + 1] = "u" .. sinew.tick() end
  sinew.task(function() sinew.wait_ticks(2) log[#log + 1] = "t" .. sinew.tick() end)
  t:step(4)
  t:equal(table.concat(log, " "), "u0 u1 u2 t2 u3")
end)

sinew.test("seconds are rounded up to ticks, and whole ticks are exact", function(t)
  local woke = {}
  for i, seconds in ipairs{ 0.1, 0.101, 1, 0.55, 0 } do
    sinew.task(function() sinew.wait(seconds) woke[i] = sinew.tick() end)
  end
  t:step(61)
  t:equal(woke, { 6, 7, 60, 33, 0 })
end)

sinew.test("tasks run oldest first, and each once a tick", function(t)
  local log = ""
  for _, name in ipairs{ "a", "b", "c" } do
    sinew.task(function() while true do sinew.wait(0) log = log .. name end end)
  end
  t:step(2)
  t:equal(log, "abcabc")
end)

sinew.test("tasks stand still while the game is paused", function(t)
  local done = false
  sinew.task(function() sinew.wait_ticks(2) done = true end)
  sinew.set_paused(true)
  t:step(10)
  sinew.set_paused(false)
  t:step(2)
  t:equal(done, false)
  t:step()
  t:equal(done, true)
end)

sinew.test("cancelling ends a task and closes its variables", function(t)
  local log = ""
  local task = sinew.task(function()
    local _ <close> = setmetatable({}, { __close = function() log = log .. "closed" end })
    sinew.wait_ticks(1)
    log = log .. "resumed"
  end)
  task:cancel()
  task:cancel()
  t:step(3)
  t:equal(log, "closed")
end)

sinew.test("a task restarts whether it is waiting, finished or running", function(t)
  local starts, ends = 0, 0
  local task
  task = sinew.task(function()
    starts = starts + 1
    sinew.wait_ticks(2)
    if starts == 3 then
      task:restart()
      sinew.wait_ticks(1)
    end
    ends = ends + 1
  end)
  task:restart()
  t:step(5)
  t:equal({ starts, ends, task.alive }, { 2, 1, false })
  task:restart()
  t:step(9)
  t:equal({ starts, ends }, { 4, 2 })
end)

sinew.test("an error in a task comes with the task's own traceback", function(t)
  local function patrol() sinew.wait_ticks(1) error("lost") end
  sinew.task(function() patrol() return nil end)
  local _, message = pcall(t.step, t, 2)
  assert(message:find(": lost\nstack traceback:") and message:find("in function 'patrol'", 1, true), message)
end)

sinew.test("waiting is refused outside a task, and for a bad time", function(t)
  t:fails(function() sinew.wait(1) end, "only be called in a task")
  t:fails(function() sinew.task(coroutine.wrap(function() sinew.wait(1) end)) end, "only be called in a task")
  t:fails(function() sinew.task(sinew.wait, -1) end, "negative")
  t:fails(function() sinew.task(sinew.wait, 0 / 0) end, "NaN")
  t:fails(function() sinew.task(sinew.wait_ticks, 1.5) end, "ticks")
end)

sinew.test("a scope ends what it, its tasks and its handlers made", function(t)
  local level, made, beats = sinew.scope(), {}, 0
  local floor = physics.body{ type = "static", shape = physics.box(9, 1, 9), position = { 0, -1, 0 } }
  t:equal({ level:run(function(a, b)
    made.ball = ball(0.1)
    made.hook = floor:on("contact", function() made.by_handler = made.by_handler or ball(20) end)
    made.task = sinew.task(function()
      sinew.wait_ticks(1)
      made.by_task = ball(30)
      while true do sinew.wait_ticks(1) beats = beats + 1 end
    end)
    made.inner = sinew.scope()
    made.inner:run(function() made.nested = ball(40) end)
    return b, a
  end, 1, 2) }, { 2, 1 })
  t:step(30)
  local outside, beats_before = ball(50), beats
  assert(made.by_handler and made.by_task)
  level:destroy()
  for name, object in pairs(made) do t:equal(object.alive, false, name) end
  t:step(3)
  t:equal({ beats, outside.alive, #physics.bodies() }, { beats_before, true, 2 })
  t:fails(function() made.task:restart() end, "scope has been destroyed")
  t:fails(function() level:run(print) end, "destroyed")
end)

sinew.test("a task that waits inside a scope does not lend it to others", function(t)
  local level, inside, after = sinew.scope(), nil, nil
  sinew.task(function()
    level:run(function() sinew.wait_ticks(1) inside = ball() end)
    after = ball(5)
  end)
  local meanwhile = ball(10)
  t:step(2)
  level:destroy()
  t:equal({ inside.alive, after.alive, meanwhile.alive }, { false, true, true })
end)

sinew.test("an error leaves the scope", function(t)
  local level = sinew.scope()
  t:fails(function() level:run(error, "oops") end, "oops")
  local after = ball()
  level:destroy()
  t:equal(after.alive, true)
end)

sinew.test("a level's task can end it and start the next", function(t)
  local level, crate = sinew.scope(), nil
  level:run(sinew.task, function()
    sinew.wait_ticks(1)
    level:destroy()
    level = sinew.scope()
    level:run(function() crate = ball() end)
    sinew.wait_ticks(1)
    error("a cancelled task was resumed")
  end)
  t:step(5)
  t:equal({ level.alive, crate.alive }, { true, true })
end)

sinew.test("a scope does not keep what has been destroyed", function(t)
  local level = sinew.scope()
  local function churn()
    level:run(function() for _ = 1, 5000 do sinew.task(function() end) end end)
    t:step()
    collectgarbage()
    collectgarbage()
    return collectgarbage("count")
  end
  churn()
  t:near(churn(), churn(), 200)
end)
