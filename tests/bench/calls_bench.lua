-- The cost of the commonest calls from Lua, and of creating and destroying bodies in two sizes of world.
local physics = sinew.physics

local function nanoseconds(count, run)
  local times = {}
  for round = 1, 5 do
    local start = os.clock()
    run(count)
    times[round] = (os.clock() - start) * 1e9 / count
  end
  table.sort(times)
  return times[3]
end

local function time_calls()
  local body = physics.body{ shape = physics.sphere(1), gravity_scale = 0 }
  for _, case in ipairs{
    { ":position_xyz()", function(count) for _ = 1, count do body:position_xyz() end end },
    { ":velocity_xyz()", function(count) for _ = 1, count do body:velocity_xyz() end end },
    { ":apply_force_xyz()", function(count) for _ = 1, count do body:apply_force_xyz(0, 0, 0) end end },
    { ".position", function(count) for _ = 1, count do local _ = body.position end end },
  } do
    print(("%-20s %4.0f ns"):format(case[1], nanoseconds(200000, case[2])))
  end
  body:destroy()
end

local function time_crowd_of_bodies(count)
  local shape, bodies, start = physics.sphere(0.4), {}, os.clock()
  for i = 1, count do bodies[i] = physics.body{ shape = shape, position = { i % 300, 0, i // 300 } } end
  sinew.wait_ticks(1)
  local made = os.clock()
  for i = 1, count do bodies[i]:destroy() end
  sinew.wait_ticks(1)
  print(("%d bodies: %.1f us each to create and step, %.1f us to destroy"):format(
    count, (made - start) * 1e6 / count, (os.clock() - made) * 1e6 / count))
end

local function time_heap_of_bodies(count)
  local shape, start = physics.sphere(0.5), os.clock()
  for _ = 1, count do physics.body{ shape = shape } end
  sinew.wait_ticks(1)
  print(("%d bodies at one point: %.2f s for the first step, %d contacts"):format(
    count, os.clock() - start, sinew.stats().contacts))
end

sinew.task(function()
  time_calls()
  time_crowd_of_bodies(10000)
  time_crowd_of_bodies(100000)
  time_heap_of_bodies(10000)
  sinew.quit()
end)
