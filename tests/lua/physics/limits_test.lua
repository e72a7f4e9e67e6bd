local physics = sinew.physics
local s = require("support")

sinew.test("2,000 bodies at one point make a bounded number of contacts", function(t)
  local shape = physics.sphere(0.5)
  for _ = 1, 2000 do physics.body{ shape = shape } end
  t:step()
  s.at_most(t, sinew.stats().contacts, 64 * 2000)
  sinew.validate()
end)

sinew.test("one dynamic raft bears more loads than there are colours in the solver", function(t)
  s.ground()
  local raft = physics.body{ shape = physics.box(30, 0.5, 30), position = { 0, 0.25, 0 } }
  local loads = {}
  for i = 0, 143 do loads[i + 1] = s.cube({ i % 12 * 2 - 11, 1, i // 12 * 2 - 11 }) end
  t:step(60)
  for _, load in ipairs(loads) do t:near(load.position.y, 1, 0.002) end
  t:equal(raft.awake, false)
end)

sinew.test("a weld on a long lever holds a body against a wall that it cannot get out of", function(t)
  s.ground()
  local box = physics.body{ shape = physics.box(0.4, 0.4, 0.4), position = { 0, 0.1, 0 } }
  physics.joint{ type = "fixed", a = box, anchor = { 3, 2, 0 } }
  s.at_most(t, s.peak(t, 120, function() return box.velocity:length() + box.angular_velocity:length() end), 2)
  t:near(box.position, { 0, 0.15, 0 }, 0.06)
end)

sinew.test("a stack stands a kilometre from the origin", function(t)
  s.ground{ position = { 1000, -0.5, 1000 } }
  local top
  for i = 1, 5 do top = s.cube({ 1000, i - 0.5, 1000 }) end
  t:step(120)
  t:near(top.position, { 1000, 4.5, 1000 }, 0.005)
end)

sinew.test("the greatest push on the least mass harms no other body", function(t)
  s.ground()
  local cubes = {}
  for i = 1, 6 do cubes[i] = s.cube({ 3 * i, 0.5, 0 }) end
  local motes = { s.cube({ 0, 0.5, 9 }, { mass = 1e-9 }), s.cube({ 0, 0.5, -9 }, { mass = 1e-9 }) }
  t:step()
  motes[1]:apply_force({ 0, -1e18, 0 }, { 1e5, 0, 0 })
  motes[2]:apply_torque({ 1e18, 1e18, 0 })
  t:step(5)
  for i, cube in ipairs(cubes) do
    t:equal(cube.enabled, true)
    t:near(cube.position, { 3 * i, 0.5, 0 }, 0.001)
  end
  for _, mote in ipairs(motes) do t:equal(mote.enabled, true, "it is held to the speed limit, and not lost") end
  sinew.validate()
end)

sinew.test("each of a crowd at one point still meets a small body that was there first", function(t)
  sinew.physics.configure{ gravity = { 0, 0, 0 } }
  local small, met = sinew.physics.body{ shape = sinew.physics.sphere(0.05), type = "kinematic", sensor = true }, 0
  small:on("enter", function() met = met + 1 end)
  t:step(2)
  local ball = sinew.physics.sphere(2)
  for _ = 1, 400 do sinew.physics.body{ shape = ball } end
  t:step()
  t:equal(met, 400)
end)
