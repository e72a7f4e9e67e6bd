local physics = sinew.physics

sinew.test("ticks and time count from zero, and sixty ticks are exactly a second", function(t)
  local seen = {}
  function sinew.update(dt) seen[#seen + 1] = { sinew.tick(), sinew.time(), dt } end
  t:step(60)
  t:equal(seen[1], { 0, 0, 1 / 60 })
  t:equal({ #seen, sinew.tick(), sinew.time() }, { 60, 60, 1 })
end)

sinew.test("the tick rate sets dt", function(t)
  sinew.config{ tick_rate = 25, substeps = 2 }
  local ball = physics.body{ shape = physics.sphere(1) }
  t:step(50)
  t:equal(sinew.time(), 2)
  t:near(ball.velocity.y, -2 * 9.81, 1e-3)
end)

sinew.test("a refused config changes nothing", function(t)
  local refusals = {
    tick_rate = 0, substeps = 1000, max_ticks_per_frame = 0, width = 1e6, height = -1, title = 5,
    identity = "../x", script_timeout = -1, tickrate = 30,
  }
  for key, value in pairs(refusals) do
    t:fails(function() sinew.config{ tick_rate = 10, [key] = value } end, key)
  end
  t:step(60)
  t:equal(sinew.time(), 1)
  function sinew.update() sinew.config{ tick_rate = 30 } end
  t:fails(function() t:step() end, "during a tick")
end)

sinew.test("a pause stops the world, tasks and time, and not update or input", function(t)
  local ball = physics.body{ shape = physics.sphere(1) }
  local presses, woke = 0, false
  function sinew.update()
    if sinew.input.pressed("space") then presses = presses + 1 end
  end
  sinew.task(function()
    sinew.wait(0.2)
    woke = true
  end)
  t:step(6)
  local before = { sinew.hash(), sinew.time(), false }
  sinew.set_paused(true)
  sinew.input.press("space")
  t:step(60)
  t:equal({ sinew.hash(), sinew.time(), woke }, before)
  t:equal({ presses, sinew.tick(), sinew.is_paused() }, { 1, 66, true })
  sinew.set_paused(false)
  t:step(12)
  t:equal(woke, true)
  t:near(ball.velocity.y, -0.3 * 9.81, 1e-4)
end)

sinew.test("the time scale leaves dt alone, and refuses what would stop the game for good", function(t)
  sinew.set_time_scale(0.25)
  t:step(60)
  for _, scale in ipairs{ 0, -1, 0 / 0, math.huge } do
    t:fails(function() sinew.set_time_scale(scale) end, "time scale")
  end
  t:equal({ sinew.time(), sinew.time_scale() }, { 1, 0.25 })
end)

sinew.test("the hash follows the world, and stats count it", function(t)
  physics.body{ type = "static", shape = physics.box(9, 1, 9) }
  local empty = sinew.hash()
  physics.body{ shape = physics.sphere(0.5), position = { 0, 1, 0 } }
  assert(sinew.hash() ~= empty and sinew.hash():match("^%x+$"))
  function sinew.update() return ("x"):rep(5000) end
  t:step(2)
  local stats = sinew.stats()
  t:equal({ stats.bodies, stats.awake, stats.contacts, stats.characters }, { 2, 1, 1, 0 })
  assert(stats.physics_ms > 0 and stats.script_ms > 0 and stats.garbage_bytes >= 5000)
  t:step(120)
  t:equal(sinew.stats().awake, 0)
end)

sinew.test("draw may not change the game", function(t)
  for name, argument in pairs{ set_paused = true, set_time_scale = 2, config = {} } do
    function sinew.draw() sinew[name](argument) end
    t:fails(function() t:draw() end, "may not change")
  end
end)

sinew.test("quit gives its code", function(t)
  t:fails(function() sinew.quit(256) end, "exit code")
  t:equal(t:exit_code(), nil)
  sinew.quit(4)
  t:equal(t:exit_code(), 4)
end)
