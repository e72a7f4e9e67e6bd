local ground = require("ground")
local physics, vec3 = sinew.physics, sinew.vec3

sinew.test("an agent walks round a wall at its speed, and arrives once", function(t)
  ground.floor(8)
  ground.block(-3, 5, 0, 2, -0.2, 0.2)
  local map = ground.bake()
  local agent = ground.walker(map, { 0, 0, -4 }, { 0, 0, 4 })
  t:near(ground.arrive(t, 6, { agent }), ground.length(map:path({ 0, 0, -4 }, { 0, 0, 4 })) / 3, 0.4)
  for _ = 1, 60 do
    agent.goal = { 0, 0, 4 }
    t:step()
  end
  t:near(agent.character.position, vec3(0, 0, 4), 0.1)
  t:equal(agent.data, { arrive = 1, stuck = 0, jump = 0 })
  sinew.debug.show("navigation")
  t:draw()
  agent.character:destroy()
  t:equal(agent.alive, false)
  t:step()
end)

-- The controller is the oracle: it is driven straight at each obstacle, beside an agent that is sent to the top.
sinew.test("an agent climbs what the controller climbs, and knows what it cannot", function(t)
  local lanes = {}
  local function lane(build)
    local x = 4 * #lanes
    ground.block(x, x + 3, -1, 0, -3, 0)
    local top, far = build(x)
    ground.block(x, x + 3, top - 1, top, far, far + 2)
    lanes[#lanes + 1] = { x = x, goal = vec3(x + 1, top, far + 1) }
  end
  for _, stair in ipairs{ { 0.17, 0.28 }, { 0.3, 0.3 }, { 0.34, 0.6 }, { 0.4, 0.6 } } do
    lane(function(x)
      for i = 1, 6 do ground.block(x, x + 3, -1, i * stair[1], (i - 1) * stair[2], i * stair[2]) end
      return 6 * stair[1], 6 * stair[2]
    end)
  end
  for _, degrees in ipairs{ 25, 48, 54 } do
    lane(function(x)
      local far, points = 2.5 / math.tan(math.rad(degrees)), {}
      for _, side in ipairs{ x, x + 3 } do
        for _, corner in ipairs{ { 0, 0 }, { 0, far }, { 2.5, far } } do
          points[#points + 1] = { side, corner[1], corner[2] }
        end
      end
      table.insert(ground.bodies, physics.body{ type = "static", shape = physics.hull(points) })
      return 2.5, far
    end)
  end
  local map, climbed = ground.bake(), 0
  for _, each in ipairs(lanes) do
    each.agent = ground.walker(map, { each.x + 1, 0, -2 }, each.goal)
    each.driven = sinew.character{ model = require("sinew.mannequin"), position = { each.x + 2.3, 0, -2 } }
  end
  for _ = 1, 360 do
    for _, each in ipairs(lanes) do each.driven:move{ 0, 0, each.driven.position.z < each.goal.z and 3 or 0 } end
    t:step()
  end
  for i, each in ipairs(lanes) do
    local can = each.driven.position.z > each.goal.z - 0.1
    climbed = climbed + (can and 1 or 0)
    local has_path = map:path({ each.x + 1, 0, -2 }, each.goal) ~= nil
    t:equal({ each.agent.state, has_path }, { can and "arrived" or "stuck", can }, i)
  end
  t:equal(climbed, 5)
end)

sinew.test("two who meet head on pass without touching, and so does one who meets a bystander", function(t)
  ground.floor(8)
  local map = ground.bake()
  local a, b = ground.walker(map, { 0, 0, -5 }, { 0, 0, 5 }), ground.walker(map, { 0, 0, 5 }, { 0, 0, -5 })
  local c, bystander = ground.walker(map, { 5, 0, -5 }, { 5, 0, 5 }), ground.walker(map, { 5, 0, 0 }).character
  assert(ground.arrive(t, 6, { a, b, c }, function()
    assert(a.character.position:distance(b.character.position) > 0.62)
    assert(c.character.position:distance(bystander.position) > 0.62)
  end) < 4)
end)

sinew.test("a ring of agents swaps sides", function(t)
  ground.floor(8)
  local map, agents = ground.bake(), {}
  for i = 1, 20 do
    local place = sinew.quat.euler(i * math.pi / 10, 0, 0) * { 0, 0, 5 }
    agents[i] = ground.walker(map, place, -place)
  end
  ground.arrive(t, 10, agents)
end)

sinew.test("a crowd passes one doorway and gathers at one point", function(t)
  ground.floor(7)
  ground.wall(7, 0)
  local map, agents = ground.bake(), {}
  for i = 0, 19 do agents[i + 1] = ground.walker(map, { i % 5 - 2, 0, -2 - i // 5 }, { 0, 0, 4 }) end
  ground.arrive(t, 20, agents)
  for _, agent in ipairs(agents) do t:near(agent.character.position, vec3(0, 0, 4), 3) end
end)

sinew.test("agents pass a doorway from both sides", function(t)
  ground.floor(7)
  ground.wall(7, 0)
  local map, agents = ground.bake(), {}
  for i = 0, 7 do
    local x, side = i // 2 * 1.5 - 2, i % 2 * 2 - 1
    agents[i + 1] = ground.walker(map, { x, 0, 3 * side }, { x, 0, -5 * side })
  end
  ground.arrive(t, 25, agents)
end)

sinew.test("an agent pushes a hinged door open, and waits at a gate", function(t)
  ground.floor(6)
  ground.wall(6, -3, 3)
  local door = physics.body{ shape = physics.box(1.1, 2, 0.08), position = { -3, 1.05, 0 }, mass = 25 }
  physics.joint{ type = "hinge", a = door, anchor = { -3.5, 1, 0 }, spring = { hertz = 0.5 } }
  local gate = physics.body{ type = "kinematic", shape = physics.box(1.2, 2, 0.1), position = { 3, 1, 0 } }
  local map = ground.bake()
  local pusher, waiter = ground.walker(map, { -3, 0, -3 }, { -3, 0, 3 }), ground.walker(map, { 3, 0, -3 }, { 3, 0, 3 })
  t:step(300)
  t:equal({ pusher.state, waiter.state, waiter.data.stuck }, { "arrived", "stuck", 1 })
  gate.velocity = { 0, 3, 0 }
  ground.arrive(t, 4, { waiter })
end)

sinew.test("an agent turns back when a listed door shuts", function(t)
  ground.floor(6)
  ground.wall(6, -4, 0)
  local gate = physics.body{ type = "kinematic", shape = physics.box(1.2, 2.2, 0.1), position = { 0, 1.1, 0 } }
  local agent = ground.walker(ground.bake{ doors = { gate } }, { 0, 0, -4 }, { 0, 0, 3 })
  gate.enabled = false
  t:step(40)
  gate.enabled = true
  ground.arrive(t, 6, { agent })
  t:equal(agent.data.stuck, 0)
end)

sinew.test("an agent gets round a crate that it cannot push", function(t)
  ground.floor(6)
  physics.body{ shape = physics.box(1.5, 1, 1), position = { 0, 0.5, 0 }, mass = 2000 }
  ground.arrive(t, 8, { ground.walker(ground.bake(), { 0, 0, -3 }, { 0, 0, 3 }) })
end)

sinew.test("links take an agent over a gap, up a ledge and down, and only the way that they lead", function(t)
  ground.block(-2, 2, -1, 0, -4, 0)
  ground.block(-2, 2, -1, 0, 2.5, 14)
  ground.block(-2, 2, 0, 1.5, 6, 10)
  local map = ground.bake{ links = {
    { from = { 0, 0, -0.3 }, to = { 0, 0, 3 } }, { from = { 0, 1.5, 6.5 }, to = { 0, 0, 5.4 }, both_ways = true },
    { from = { 1, 1.5, 9.6 }, to = { 1, 0, 11 } },
  } }
  local agent = ground.walker(map, { 1, 0, -3 }, { 0, 0, 13 })
  ground.arrive(t, 9, { agent })
  t:equal(agent.data, { arrive = 1, stuck = 0, jump = 3 })
  t:equal(map:path({ 0, 0, 13 }, { 1, 0, -3 }), nil)
end)

sinew.test("an agent finds its way again after falling off a ledge, and after being knocked down", function(t)
  ground.floor(8)
  ground.block(-1, 1, 0, 1.5, -3, 6)
  for i = 1, 5 do ground.block(-1, 1, 0, 0.25 * i, -5 + 0.4 * (i - 1), -5 + 0.4 * i) end
  local agent = ground.walker(ground.bake(), { 0, 1.5, -2 }, { 0, 1.5, 5 })
  local character, lowest = agent.character, 2
  t:step(30)
  character:apply_impulse{ 70 * 4, 70 * 3, 0 }
  ground.arrive(t, 12, { agent }, function() lowest = math.min(lowest, character.position.y) end)
  t:near({ lowest, character.position }, { 0, vec3(0, 1.5, 5) }, 0.1)
  agent.goal = { 5, 0, 5 }
  t:step(30)
  character:ragdoll()
  character:on("settle", function(self) self:recover{ clip = self.face_up and "get_up_back" or "get_up_front" } end)
  t:step()
  t:equal(agent.state, "idle")
  ground.arrive(t, 20, { agent })
end)

sinew.test("an agent follows a character, stops short of it, and does not mistake the floor under it", function(t)
  ground.floor(8)
  ground.block(4, 8, 2.2, 2.4, 4, 8)
  local map = ground.bake()
  local hero = ground.walker(map, { 0, 0, 0 }).character
  local agent = ground.walker(map, { -5, 0, -5 }, hero)
  for _ = 1, 180 do
    hero:move{ 1.5, 0, 0 }
    t:step()
  end
  ground.arrive(t, 2, { agent })
  t:near(agent.character.position:distance(hero.position), 0.9, 0.3)
  hero.position = { 6, 2.4, 6 }
  t:step(240)
  t:equal({ agent.state, agent.data.stuck }, { "stuck", 1 })
  hero:destroy()
  t:step()
  t:equal({ agent.state, agent.goal }, { "idle" })
end)

sinew.test("an agent arrives beside a body of any size, and inside a sensor", function(t)
  ground.floor(12)
  local function box(size, x, options)
    options.shape, options.position = physics.box(size, 3, size), { x, 1.5, 4 }
    return physics.body(options)
  end
  local goals = { ground.block(-10, -5, 0, 3, 2, 7), ground.block(-2, -0.5, 0, 3, 3, 4.5), box(1, 3, {}),
                  box(2, 8, { type = "static", sensor = true }) }
  local map, agents = ground.bake(), {}
  for i, goal in ipairs(goals) do agents[i] = ground.walker(map, { goal.position.x, 0, -4 }, goal) end
  ground.arrive(t, 7, agents)
  for i, agent in ipairs(agents) do
    local near = physics.overlap(physics.sphere(0.7), agent.character.position + { 0, 1, 0 },
                                 { sensors = true, except = { agent.character } })
    t:equal({ near, agent.data.stuck }, { { goals[i] }, 0 }, i)
  end
end)
