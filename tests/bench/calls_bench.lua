-- The cost of the commonest calls from Lua, of events, and of creating and destroying bodies in two sizes of world.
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
  local other, v, abs = physics.body{ shape = body.shape, gravity_scale = 0 }, sinew.vec3(1, 2, 3), math.abs
  for _, case in ipairs{
    { "math.abs(), for scale", function(count) for _ = 1, count do abs(0.5) end end },
    { ":position_xyz()", function(count) for _ = 1, count do body:position_xyz() end end },
    { ":velocity_xyz()", function(count) for _ = 1, count do body:velocity_xyz() end end },
    { ":apply_force_xyz()", function(count) for _ = 1, count do body:apply_force_xyz(0.5, 0.5, 0.5) end end },
    { ".position", function(count) for _ = 1, count do local _ = other.position end end },
    { "vec3 + vec3", function(count) for _ = 1, count do local _ = v + v end end },
  } do
    print(("%-22s %4.0f ns"):format(case[1], nanoseconds(200000, case[2])))
  end
  body:destroy()
  other:destroy()
end

-- Each ball bounces about six times a second.
local function time_events(count, handler)
  local level, ticks, script_ms, physics_ms = sinew.scope(), 120, 0, 0
  level:run(function()
    physics.body{ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 } }
    local shape = physics.sphere(0.1)
    for i = 1, count do
      local ball = physics.body{ shape = shape, position = { i % 50, 0.13, i // 50 }, restitution = 1 }
      if handler then ball:on("contact", handler) end
    end
  end)
  sinew.wait_ticks(2)
  for _ = 1, ticks do
    sinew.wait_ticks(1)
    script_ms, physics_ms = script_ms + sinew.stats().script_ms, physics_ms + sinew.stats().physics_ms
  end
  level:destroy()
  return script_ms * 1000 / ticks, physics_ms * 1000 / ticks
end

local function compare_events(count)
  local contacts, format = 0, "%d bouncing bodies, %s: %.1f us a tick in Lua and its events, %.0f us in physics"
  print(format:format(0, "for scale", time_events(0)))
  print(format:format(count, "no handlers", time_events(count)))
  local script_us, physics_us = time_events(count, function() contacts = contacts + 1 end)
  print(format:format(count, ("handlers of %d contacts"):format(contacts), script_us, physics_us))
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
  compare_events(2000)
  time_crowd_of_bodies(10000)
  time_crowd_of_bodies(100000)
  time_heap_of_bodies(10000)
  sinew.quit()
end)
