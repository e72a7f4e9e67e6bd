-- What the tests of navigation build on.
local physics = sinew.physics
local ground = { bodies = {} }

---A static box, given by its extents.
function ground.block(x0, x1, y0, y1, z0, z1)
  local body = physics.body{ type = "static", shape = physics.box(x1 - x0, y1 - y0, z1 - z0),
                             position = { (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2 } }
  table.insert(ground.bodies, body)
  return body
end

function ground.floor(half) return ground.block(-half, half, -1, 0, -half, half) end

---A wall along X at z = 0, with openings 1.2 m wide at these places, in order.
function ground.wall(half, ...)
  local from = -half
  for _, x in ipairs{ ... } do
    ground.block(from, x - 0.6, 0, 3, -0.2, 0.2)
    from = x + 0.6
  end
  ground.block(from, half, 0, 3, -0.2, 0.2)
end

function ground.bake(options)
  options = options or {}
  options.from = ground.bodies
  return sinew.navmesh(options)
end

---An agent that counts its events in `data`.
function ground.walker(map, position, goal, options)
  options = options or {}
  options.model, options.position = require("sinew.mannequin"), position
  local agent = map:agent(sinew.character(options), { goal = goal, data = { arrive = 0, stuck = 0, jump = 0 } })
  for _, event in ipairs{ "arrive", "stuck", "jump" } do
    agent:on(event, function(self) self.data[event] = self.data[event] + 1 end)
  end
  return agent
end

---Steps until all the agents have arrived, and returns the seconds that took.
function ground.arrive(t, seconds, agents, each_tick)
  for tick = 1, seconds * 60 do
    t:step()
    if each_tick then each_tick() end
    local late
    for _, agent in ipairs(agents) do late = late or agent.state ~= "arrived" and agent end
    if not late then return tick / 60 end
    assert(tick < seconds * 60, ("one is %s at %s"):format(late.state, late.character.position))
  end
end

function ground.length(points)
  local length = 0
  for i = 2, #points do length = length + points[i]:distance(points[i - 1]) end
  return length
end

return ground
