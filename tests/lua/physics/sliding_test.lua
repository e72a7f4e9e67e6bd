-- Friction opposes the slip, whatever the shape of what slides and however its floor is cut up.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s, trials = require("support"), require("trials")

local floors = {
  ["one slab"] = function(friction) s.ground{ friction = friction } end,
  ["flush tiles"] = function(friction)
    local tile = physics.box(0.5, 0.2, 0.5)
    for x = -2, 18 do
      for z = -3, 3 do
        physics.body{ type = "static", shape = tile, position = { x / 2, -0.1, z / 2 }, friction = friction }
      end
    end
  end,
  ["a mesh"] = function(friction)
    s.ground{ shape = s.flat_mesh(60, 0.3), position = vec3(), friction = friction }
  end,
}

for name, build in pairs(floors) do
  sinew.test("crates and planks slide straight over " .. name .. ", as far as Coulomb's law says", function(t)
    local friction, speed = 0.2, 5
    build(friction)
    trials.run(t, 12, 0.02, function(i)
      local size = i % 2 == 0 and vec3(0.4, 0.4, 0.4) or vec3(1.2, 0.3, trials.between(0.25, 0.6))
      local start = vec3(trials.between(0, 0.5), size.y / 2, trials.between(-0.3, 0.3))
      local way = quat.axis_angle({ 0, 1, 0 }, trials.between(-0.05, 0.05)) * vec3(1, 0, 0)
      local body = physics.body{ shape = physics.box(size.x, size.y, size.z), position = start, friction = friction,
        rotation = quat.axis_angle({ 0, 1, 0 }, trials.between(0, 3)), velocity = way * speed }
      t:step(170)
      local miss = body.position - start - way * (speed ^ 2 / (2 * friction * s.G))
      return math.max(miss:cross(way):length(), miss:length() / 2), tostring(miss)
    end)
  end)
end
