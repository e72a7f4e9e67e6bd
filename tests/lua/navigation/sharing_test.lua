-- Links, lifts and single lanes, when several agents want them at once.
local ground = require("ground")
local physics, vec3 = sinew.physics, sinew.vec3

local function none_falls(agents, lowest)
  return function()
    for i, agent in ipairs(agents) do assert(agent.character.position.y > (lowest or -0.3), i .. " fell") end
  end
end

local function gap(half_width)
  ground.block(-6, 3, -1, 0, -half_width, half_width)
  ground.block(6, 15, -1, 0, -half_width, half_width)
  return ground.bake{ links = { { from = { 2.5, 0, 0 }, to = { 6.5, 0, 0 }, both_ways = true } } }
end

sinew.test("a crowd takes turns at a link, and lands beside the one who stands at its end", function(t)
  local map, agents = gap(3), {}
  local hero = ground.walker(map, { 7, 0, 0 }).character
  for i = 1, 6 do agents[i] = ground.walker(map, { -2, 0, i * 0.8 - 2.8 }, hero) end
  local check = none_falls(agents)
  for _ = 1, 900 do
    t:step()
    check()
  end
  for i, agent in ipairs(agents) do
    t:equal({ agent.data.jump, agent.character.position.x > 6 }, { 1, true }, i)
    assert(agent.state ~= "arrived" or agent.character.position:distance(hero.position) < 1.5)
  end
end)

for _, case in ipairs{ { 3, 1 }, { 3, 4 }, { 0.6, 1 } } do
  sinew.test(("%d from each side cross a link between ledges %g m wide"):format(case[2], 2 * case[1]), function(t)
    local map, agents = gap(case[1]), {}
    for i = 1, case[2] do
      table.insert(agents, ground.walker(map, { -i, 0, 0 }, { 15 - i, 0, (i - 1) % 2 }))
      table.insert(agents, ground.walker(map, { 9 + i, 0, 0 }, { i - 6, 0, (i - 1) % 2 }))
    end
    ground.arrive(t, 30, agents, none_falls(agents))
  end)
end

sinew.test("one jump is enough from well back on a high ledge, over a railing, and up to a shelf", function(t)
  ground.floor(12)
  ground.block(-11, -7, 0, 6, -4, 0)
  ground.block(-12, 12, 0, 1.4, 6, 6.1)
  ground.block(6, 9, 2.8, 3, -4, 0)
  local lanes = { { vec3(-9, 6, -0.55), vec3(-9, 0, 1.5) }, { vec3(0, 0, 5.3), vec3(0, 0, 6.8) },
                  { vec3(7, 0, 0.7), vec3(7, 3, -0.6) } }
  local links, agents = {}, {}
  for i, lane in ipairs(lanes) do links[i] = { from = lane[1], to = lane[2] } end
  local map = ground.bake{ links = links }
  for i, lane in ipairs(lanes) do
    local onward = vec3(0, 0, lane[2].z - lane[1].z):normalized() * 2
    agents[i] = ground.walker(map, lane[1] - onward, lane[2] + onward)
  end
  ground.arrive(t, 6, agents)
  for i, agent in ipairs(agents) do t:equal(agent.data.jump, 1, i) end
end)

sinew.test("an agent jumps flat under a low ceiling", function(t)
  ground.block(-6, 15, 2.4, 3, -3, 3)
  local agents = { ground.walker(gap(3), { 0, 0, 0 }, { 9, 0, 0 }) }
  ground.arrive(t, 4, agents, none_falls(agents))
end)

sinew.test("an agent does not arrive at a body on the other side of a thin wall", function(t)
  ground.floor(4)
  ground.block(-4, 4, 0, 3, -0.05, 0.05)
  local prize = physics.body{ shape = physics.box(0.3, 0.3, 0.3), position = { 0, 0.15, 0.25 } }
  local agent = ground.walker(ground.bake(), { 0, 0, -3 }, prize)
  t:step(120)
  t:equal({ agent.state, agent.data.arrive }, { "stuck", 0 })
end)

sinew.test("an agent is stuck at a link that is walled off, and takes it once the wall has gone", function(t)
  local agent = ground.walker(gap(3), { 0, 0, 0 }, { 9, 0, 0 })
  local wall = physics.body{ type = "kinematic", shape = physics.box(0.2, 20, 6), position = { 5.9, 5, 0 } }
  t:step(300)
  t:equal({ agent.state, agent.data }, { "stuck", { jump = 0, stuck = 1, arrive = 0 } })
  wall:destroy()
  ground.arrive(t, 4, { agent })
end)

sinew.test("an agent does not arrive far under its goal, nor short of a character beyond the edge", function(t)
  ground.block(-3, 3, -1, 0, -3, 3)
  local map = ground.bake()
  ground.block(-9, 9, -15, -14, -9, 9)
  ground.block(4.2, 5, -1, 0, -1, 1)
  local fallen = ground.walker(map, { 1, -14, 0 }, { 0, 0, 0 })
  local short = ground.walker(map, { 0, 0, 0 }, ground.walker(map, { 4.3, 0, 0 }).character)
  t:step(180)
  t:equal({ fallen.state, fallen.data.arrive, short.state, short.data.arrive }, { "stuck", 0, "stuck", 0 })
end)

local function lane()
  ground.block(-12, 12, -1, 0, -5, 5)
  ground.block(-4, 4, 0, 3, 0.5, 5)
  ground.block(-4, 4, 0, 3, -5, -0.5)
  return ground.bake()
end

sinew.test("one who has arrived in a single lane lets another by, and goes back without a second event", function(t)
  local map = lane()
  local sentry, passer = ground.walker(map, { 2, 0, 0 }, { 0, 0, 0 }), ground.walker(map, { -7, 0, 0 }, { 9, 0, 0 })
  ground.arrive(t, 15, { sentry, passer })
  t:near({ sentry.character.position, sentry.data.arrive }, { vec3(), 1 }, 0.1)
end)

for _, case in ipairs{ { 1, 1, 15 }, { 1, 3, 30 }, { 3, 3, 40 } } do
  sinew.test(("%d and %d who meet in a single lane all get through"):format(case[1], case[2]), function(t)
    local map, agents = lane(), {}
    for side = 1, 2 do
      local sign = 2 * side - 3
      for i = 1, case[side] do
        table.insert(agents, ground.walker(map, { sign * (5 + i), 0, 0 }, { -sign * 10, 0, 2 * i - 4 }))
      end
    end
    ground.arrive(t, case[3], agents)
  end)
end

sinew.test("one who is leaving a bent dead end is let out by one who wants to go in", function(t)
  ground.block(-8, 6, -1, 0, -4, 6)
  ground.block(0, 6, 0, 3, -4, -0.5)
  ground.block(0, 4, 0, 3, 0.5, 6)
  ground.block(5, 6, 0, 3, -0.5, 6)
  local map = ground.bake()
  ground.arrive(t, 20, { ground.walker(map, { -4, 0, 0 }, { 4.5, 0, 5.5 }),
                         ground.walker(map, { 4.5, 0, 4 }, { -6, 0, 2 }) })
end)

-- It rests for `pause` seconds at each end of its way, and takes three between them.
local function shuttle(way, pause)
  local start = vec3(0, -0.1, 0)
  local lift = physics.body{ type = "kinematic", shape = physics.box(2, 0.2, 2), position = start }
  sinew.task(function()
    while true do
      local time = (sinew.time() + 2) % (2 * pause + 6)
      lift:move_to(start + way * math.max(0, math.min(1, (time - pause) / 3, (2 * pause + 6 - time) / 3)))
      sinew.wait_ticks(1)
    end
  end)
  ground.block(-8, -1.05, -1, 0, -4, 4)
  ground.block(way.x + 1.05, way.x + 8, -1, way.y, -4, 4)
  local ride = { from = { -1.6, 0, 0 }, to = way + { 1.6, 0, 0 }, lift = lift, both_ways = true }
  return ground.bake{ links = { ride } }, lift
end

for _, way in ipairs{ vec3(0, 4, 0), vec3(7, 0, 0) } do
  local name = way.y > 0 and "lift" or "ferry"
  sinew.test(("more than a %s holds ride it, in both directions"):format(name), function(t)
    local map, agents = shuttle(way, 3), {}
    for i = 1, 6 do agents[i] = ground.walker(map, { -5, 0, i - 3.5 }, way + { 7, 0, i - 3.5 }) end
    for i = 1, 2 do agents[6 + i] = ground.walker(map, way + { 4, 0, i }, { -7, 0, i }) end
    ground.arrive(t, 60, agents, none_falls(agents, -0.4))
    for _, agent in ipairs(agents) do t:equal(agent.data.jump, 0) end
  end)
end

sinew.test("an agent waits for a lift that hardly stops, and rides on after losing its goal", function(t)
  local map, lift = shuttle(vec3(0, 3, 0), 0.5)
  local agent, seen = ground.walker(map, { -4, 0, 0 }, { 4, 3, 0 }), {}
  ground.arrive(t, 20, { agent }, function()
    seen[agent.state] = agent.lift or false
    agent.goal = math.abs(agent.character.position.y - 1) > 0.3 and { 4, 3, 0 } or nil
    assert(agent.character.position.y > -0.4)
  end)
  t:equal(seen, { walking = false, waiting = lift, riding = lift, idle = lift, arrived = false })
  lift.enabled = false
  agent.goal = { -4, 0, 0 }
  t:step(120)
  t:equal(agent.state, "waiting")
end)
