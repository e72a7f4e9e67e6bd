local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

local MASS, GRAVITY = 70, 9.81

local function balancer(options)
  options = options or {}
  if options.balance == nil then options.balance = true end
  options.feet = true
  local hero = stage.hero(options)
  if not options.machine then hero:play("idle") end
  return hero
end

local function shove(hero, impulse)
  hero:apply_impulse(impulse, (hero:joint("chest")))
end

local function wait_for(t, hero, stance, seconds)
  return stage.wait(t, seconds, "becoming " .. stance, function() return hero.stance == stance end)
end

local function momentum(hero)
  local sum = vec3(0, 0, 0)
  for _, limb in ipairs(hero:limbs()) do sum = sum + limb.velocity * limb.mass end
  return sum
end

sinew.test("undisturbed for a minute, it moves exactly as a character without balance does", function(t)
  -- A lap goes over a moving platform, up stairs, along a landing and down a slope, and then back.
  stage.floor()
  for i = 1, 8 do stage.block({ 60, 0.17 * i, 0.3 }, { 0, 0.085 * i, 0.3 * i - 0.15 }) end
  stage.block({ 60, 1.36, 3 }, { 0, 0.68, 3.9 })
  local tilt = sinew.quat.axis_angle({ 1, 0, 0 }, math.rad(20))
  stage.block({ 60, 1, 6 }, vec3(0, 1.36, 5.4) + tilt * vec3(0, -0.5, 3), tilt)
  local platform = physics.body{ type = "kinematic", shape = physics.box(50, 0.2, 4), position = { 0, 0.1, -6 } }
  local heroes, way, turns = {}, 1, 0
  for i = 1, 2 do
    heroes[i] = balancer{ balance = i == 1, machine = stage.machine(), position = { 0, 0.2, -7 }, group = "twins" }
  end
  for tick = 1, 3600 do
    local speed = ({ 0, 1.4, 1.4, 4.5, 4.5 })[tick // 70 % 5 + 1]
    if way * (heroes[1].position.z - 2) > 9 then way, turns = -way, turns + 1 end
    platform.velocity = vec3(tick % 80 < 40 and 1.5 or -1.5, 0, 0)
    for _, hero in ipairs(heroes) do
      hero.params.speed = speed
      hero:move(vec3(0, 0, way * speed))
      hero:face(vec3(0, 0, way), 10)
      if tick % 170 == 0 then hero:jump(5) end
    end
    t:step()
    t:equal(heroes[1].stance, "steady")
    for _, joint in ipairs{ "hand_l", "foot_r" } do t:equal(heroes[1]:joint(joint), (heroes[2]:joint(joint))) end
  end
  at_least(turns, 6, "the number of times that it crossed the course")
end)

sinew.test("it goes through every stance, with an event for the stagger and for the fall", function(t)
  stage.floor()
  local hero, seen = balancer(), {}
  for _, event in ipairs{ "stagger", "fall", "settle" } do
    hero:on(event, function() seen[#seen + 1] = "on " .. event end)
  end
  hero:on("settle", function() hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" } end)
  local last
  for tick = 1, 600 do
    if tick >= 5 and tick < 11 then shove(hero, vec3(0, 0, 70)) end
    t:step()
    if hero.stance ~= last then seen[#seen + 1], last = hero.stance, hero.stance end
  end
  t:equal(seen, { "steady", "on stagger", "staggering", "on fall", "falling", "down", "on settle", "rising", "steady" })
end)

sinew.test("it keeps its momentum on ice and in the air", function(t)
  stage.floor().friction = 0
  local heroes = { balancer(), balancer{ position = { 9, 30, 0 } }, balancer{ position = { 18, 0, 0 } } }
  local impulses = { vec3(20, 0, 0), vec3(0, 0, 120), vec3(0, 0, -120) }
  t:step(5)
  for i, hero in ipairs(heroes) do shove(hero, impulses[i]) end
  t:step()
  local first = {}
  for i, hero in ipairs(heroes) do
    first[i] = momentum(hero) * vec3(1, 0, 1)
    t:near(first[i], impulses[i], 2, "with what its idle clip had")
  end
  t:step(100)
  for i, hero in ipairs(heroes) do
    t:near(momentum(hero) * vec3(1, 0, 1), first[i], 0.02 * impulses[i]:length())
  end
end)

sinew.test("on ice its feet have only the friction of the ice", function(t)
  stage.floor().friction = 0.01
  local hero = balancer()
  t:step(5)
  shove(hero, vec3(0, 0, 30))
  t:step(45)
  t:near(momentum(hero).z, 30, 0.01 * MASS * GRAVITY * 0.75 + 1)
end)

sinew.test("fallen on ice, it slows by the ice's friction alone", function(t)
  stage.floor().friction = 0.01
  local hero = balancer()
  t:step(5)
  shove(hero, vec3(0, 0, 250))
  wait_for(t, hero, "down", 3)
  t:step(30)
  local before, loss = momentum(hero).z, 0.01 * MASS * GRAVITY
  t:step(60)
  t:near(before - momentum(hero).z, loss, 0.05 * loss)
end)

sinew.test("off the ice it has its own friction again, which one without balance keeps all along", function(t)
  stage.block({ 40, 1, 8 }, { 0, -0.5, 0 }).friction = 0.01
  stage.block({ 40, 1, 20 }, { 0, -0.5, 14 })
  local hero, doll = balancer(), balancer{ balance = false, position = { 9, 0, 0 } }
  doll:ragdoll()
  hero:limb("chest").friction = 0.9
  shove(hero, vec3(0, 0, 300))
  t:step(40)
  t:near({ hero:limb("chest").friction, doll:limb("chest").friction }, { 0.01, 0.7 }, 1e-6)
  stage.wait(t, 5, "settling", function() return hero.settled end)
  t:near(hero:limb("chest").friction, 0.9, 1e-6)
end)

sinew.test("a push on a limb that is refused does not stagger it", function(t)
  stage.floor()
  local hero = balancer()
  local hand = hero:limb("hand_l")
  t:step(2)
  t:fails(function() hand:apply_impulse({ 1e5, 0, 0 }) end, "the velocity after the impulse")
  t:fails(function() hand:apply_angular_impulse({ 1e17, 0, 0 }) end, "the angular velocity after the impulse")
  t:fails(function() hand:apply_force({ 1e19, 0, 0 }) end, "the force")
  t:equal(hero.stance, "steady")
  hand:apply_impulse({ 7, 0, 0 })
  t:equal(hero.stance, "staggering")
  t:near(momentum(hero).x, 7, 1)
end)

sinew.test("a fall that ends on its head between two walls does not stay braced", function(t)
  stage.floor()
  for _, z in ipairs{ -0.45, 0.45 } do stage.block({ 8, 4, 0.4 }, { 0, 2, z }) end
  local hero = balancer{ position = { 3, 0, 5 } }
  t:step(5)
  shove(hero, vec3(0, 0, 400))
  wait_for(t, hero, "falling", 1)
  hero.rotation = sinew.quat.axis_angle({ 1, 0, 0 }, math.pi)
  hero.position = hero.position + vec3(0, 1.3, 0) - hero:limb("hips").position
  for _, limb in ipairs(hero:limbs()) do limb.velocity, limb.angular_velocity = { 0, 0, 0 }, { 0, 0, 0 } end
  stage.wait(t, 2.2, "crumpling", function() return hero:joint("hips").y < 0.5 end)
end)

sinew.test("a stagger that a railing has stopped comes to an end", function(t)
  stage.floor()
  stage.block({ 8, 0.06, 0.06 }, { 0, 0.95, 0.6 })
  stage.block({ 8, 0.04, 0.04 }, { 0, 0.95 / 2, 0.6 })
  for _, turn in ipairs{ -0.02, 0, 0.02 } do
    local hero = balancer{ yaw = 4.97 + turn }
    t:step(10)
    for _ = 1, 6 do
      shove(hero, vec3(-25, 0, 318) / 6)
      t:step()
    end
    stage.wait(t, 5, "the stagger", function() return hero.stance ~= "staggering" end)
    hero:destroy()
  end
end)

sinew.test("a runner that tries to stop on ice slides on", function(t)
  stage.block({ 20, 1, 10 }, { 0, -0.5, -5 })
  stage.block({ 20, 1, 40 }, { 0, -0.5, 20 }).friction = 0
  local hero = balancer{ position = { 0, 0, -1 } }
  hero:play("run")
  stage.walk(t, hero, vec3(0, 0, 4), 40)
  t:equal(hero.stance, "steady")
  t:step(90)
  t:near(hero.velocity.z, 4, 0.4)
end)

sinew.test("a step stops short of a ledge, and a hand goes to a wall", function(t)
  stage.block({ 40, 1, 2 }, { 0, -0.5, -0.55 })
  local wall = stage.block({ 3, 3, 1 }, { 10, 1.5, 1.3 })
  local heroes, touched = { balancer(), balancer{ position = { 10, 0, 0 } } }, nil
  heroes[2]:on("contact", function(_, other, contact)
    if other == wall then touched = touched or contact.limb.bone end
  end)
  t:step(5)
  shove(heroes[1], vec3(0, 0, 90))
  shove(heroes[2], vec3(0, 0, 130))
  t:step(180)
  t:equal({ heroes[1].stance, heroes[2].stance }, { "steady", "steady" })
  t:near(heroes[1].position.y, 0, 0.02)
  assert(touched and touched:find("hand"), "what met the wall first was " .. tostring(touched))
end)

sinew.test("the assist is horizontal and within its share of the weight", function(t)
  -- On a raft that slides freely, the assist is the only horizontal force from outside.
  for i, assist in ipairs{ 0, 0.2 } do
    local raft = physics.body{ shape = physics.box(20, 0.2, 20), mass = 700, position = { 40 * i, -0.1, 0 },
                               lock = { "y", "rx", "ry", "rz" }, linear_damping = 0, can_sleep = false }
    local hero = balancer{ position = { 40 * i, 0, 0 }, balance = { assist = assist } }
    t:step(5)
    shove(hero, vec3(0, 0, 70))
    t:step()
    local before, most = momentum(hero) + raft.velocity * raft.mass, 0
    for _ = 1, 20 do
      t:step()
      local now = momentum(hero) + raft.velocity * raft.mass
      most, before = math.max(most, ((now - before) * vec3(60, 0, 60)):length()), now
    end
    at_most(most, assist * MASS * GRAVITY + 2, "the outside force")
    at_least(most, 0.1 * assist * MASS * GRAVITY, "the outside force")
  end
end)

sinew.test("a ball staggers it, a boulder floors it, and a crate that it walks into does neither", function(t)
  stage.floor()
  local heroes, staggers = {}, { 0, 0, 0 }
  for i = 1, 3 do
    heroes[i] = balancer{ position = { 10 * i, 0, 0 } }
    heroes[i]:on("stagger", function() staggers[i] = staggers[i] + 1 end)
  end
  physics.body{ shape = physics.sphere(0.2), mass = 10, position = { 10, 1.4, 2 }, velocity = { 0, 1, -9 } }
  physics.body{ shape = physics.sphere(0.5), mass = 150, position = { 20, 1.2, 2 }, velocity = { 0, 1, -9 } }
  local crate = physics.body{ shape = physics.box(0.6, 0.6, 0.6), mass = 10, position = { 30, 0.3, 1 } }
  stage.walk(t, heroes[3], vec3(0, 0, 1.4), 180)
  t:equal(staggers, { 1, 1, 0 })
  t:equal({ heroes[1].stance, heroes[2].stance }, { "steady", "down" })
  at_least(crate.position.z, 2, "how far the crate went")
end)

sinew.test("it falls over a bar at a run, and when its legs are swept", function(t)
  stage.floor()
  stage.block({ 6, 0.08, 0.08 }, { 0, 0.3, 5 })
  local runner, swept, fallen = balancer(), balancer{ position = { 20, 0, 0 } }, {}
  runner:play("run")
  physics.body{ type = "kinematic", shape = physics.box(2, 0.12, 0.12), position = { 20, 0.25, -2 },
                velocity = { 0, 0, 5 } }
  for i, hero in ipairs{ runner, swept } do hero:on("fall", function() fallen[i] = true end) end
  stage.walk(t, runner, vec3(0, 0, 4.5), 140)
  t:equal(fallen, { true, true })
end)

sinew.test("a force on a limb and a joint to one both act on the whole body", function(t)
  stage.floor()
  local pushed, tied = balancer(), balancer{ position = { 10, 0, 0 } }
  t:step(5)
  tied:play("walk")
  local hand = tied:limb("hand_l")
  local rope = physics.joint{ type = "ball", a = hand, anchor = hand.position }
  for tick = 1, 180 do
    if tick <= 6 then pushed:limb("chest"):apply_force({ 0, 0, 1200 }) end
    tied:move(vec3(0, 0, 1.4))
    t:step()
  end
  t:equal(pushed.stance, "steady")
  at_least(pushed.position.z, 0.3, "how far the force moved it")
  at_most(tied.position.z, 1.3, "how far it got with its hand tied")
  at_most(rope.force:length(), 3 * MASS * GRAVITY, "the force on the joint")
end)

sinew.test("in a stagger it still goes and turns where it is told", function(t)
  stage.floor()
  local hero = balancer()
  hero:play("walk")
  for _ = 1, 240 do
    hero:limb("chest"):apply_force({ 0, 0, 0.01 }) -- keeps it in physics
    hero:face(vec3(1, 0, 0), 3)
    hero:move(hero.rotation * vec3(0, 0, 1.2))
    t:step()
  end
  t:equal(hero.stance, "staggering")
  t:near(hero.position, vec3(4.2, 0, 0.4), 0.8)
  t:near(hero.yaw, math.pi / 2, 0.01)
end)

sinew.test("it keeps its feet on stairs, a slope and a moving platform", function(t)
  local tilt = sinew.quat.axis_angle({ 1, 0, 0 }, math.rad(-15))
  stage.stairs(12, 0.15, 0.35)
  stage.block({ 20, 1, 20 }, vec3(60, 0, 0) + tilt * vec3(0, -0.5, 0), tilt)
  physics.body{ type = "kinematic", shape = physics.box(20, 1, 20), position = { 100, -0.5, 0 },
                velocity = { 3, 0, 0 } }
  local heroes = {}
  for _, place in ipairs{ vec3(0, 0.9, 1.92), vec3(60, 0.1, 0), vec3(100, 0, 0) } do
    for side = 0, 3 do heroes[#heroes + 1] = balancer{ position = place + vec3(4 * side - 6, 0, 0) } end
  end
  t:step(30)
  for i, hero in ipairs(heroes) do shove(hero, vec3(math.sin(i * math.pi / 2), 0, math.cos(i * math.pi / 2)) * 80) end
  t:step(210)
  for i, hero in ipairs(heroes) do t:equal(hero.stance, "steady", "hero " .. i) end
end)

sinew.test("a light blow never fells it on stairs, wherever it stands or walks", function(t)
  stage.floor()
  local height, heroes, paces = stage.stairs(16, 0.17, 0.3), {}, {}
  for i = 1, 18 do
    local z = 0.3 * (7 + i * 0.618 % 1)
    paces[i] = vec3(0, 0, 1.2 * (i % 3 - 1))
    heroes[i] = balancer{ position = { 3 * i - 28, height(z), z }, yaw = i % 3 == 0 and math.pi or 0 }
    heroes[i]:play(i % 3 == 1 and "idle" or "walk")
    heroes[i]:on("fall", function() error("hero " .. i .. " fell") end)
  end
  for tick = 1, 270 do
    for i, hero in ipairs(heroes) do
      hero:move(paces[i])
      if tick == 20 + i then shove(hero, vec3(math.sin(i), 0, math.cos(i)) * 30) end
    end
    t:step()
  end
  for _, hero in ipairs(heroes) do t:equal(hero.stance, "steady") end
end)

sinew.test("in a stagger it lands from a jump, from a ledge and from a bar", function(t)
  stage.floor()
  stage.block({ 4, 1.5, 4 }, { 10, 0.75, -1 })
  local bar = stage.block({ 2, 0.05, 0.05 }, { 20, 2.6, 0.1 })
  local jumper, walker = balancer(), balancer{ position = { 10, 1.5, 0 } }
  local hanger = balancer{ position = { 20, 0.5, 0 } }
  local grips = { hanger:grab("hand_l", bar, { point = { 20.22, 2.6, 0.07 } }),
                  hanger:grab("hand_r", bar, { point = { 19.78, 2.6, 0.07 } }) }
  local highest = 0
  for tick = 1, 330 do
    for _, hero in ipairs{ jumper, walker } do
      if tick == 1 then hero:play("walk") end
      hero:move(vec3(0, 0, 1.4))
      if tick > 20 and tick < 200 and hero.position.y < 1.4 then
        hero:limb("chest"):apply_force({ 0, 0, 0.01 }) -- keeps it in physics
      end
    end
    if tick == 60 then jumper:jump(4.4) end
    if tick == 200 then
      at_least((hanger:joint("head") - hanger:joint("hips")):normalized().y, 0.95, "how upright it hangs")
      for _, grip in ipairs(grips) do grip:destroy() end
    end
    t:step()
    highest = math.max(highest, jumper.position.y)
  end
  at_least(highest, 0.7, "the height of the jump")
  for i, hero in ipairs{ jumper, walker, hanger } do
    t:equal(hero.stance, "steady", "hero " .. i)
    t:near(hero.position.y, 0, 0.02)
  end
end)

sinew.test("its legs take a drop of 4 m and give under one of 15, and it reports the landing once", function(t)
  stage.floor()
  local heights, heroes, speeds = { 4, 4, 15, 15, 30, 30 }, {}, {}
  for i, height in ipairs(heights) do
    heroes[i], speeds[i] = balancer{ position = { 8 * i - 28, height, 0 } }, {}
    heroes[i]:on("land", function(_, speed) table.insert(speeds[i], speed) end)
  end
  for tick = 1, 300 do
    for i = 2, #heroes, 2 do
      heroes[i]:move(vec3(0, 0, 1.4))
      if tick < 60 then heroes[i]:limb("chest"):apply_force({ 0, 0, 0.01 }) end -- keeps it in physics
    end
    t:step()
  end
  for i, height in ipairs(heights) do
    t:equal(heroes[i].stance, height == 4 and "steady" or "down", "hero " .. i)
    t:equal(#speeds[i], 1, "hero " .. i)
    t:near(speeds[i][1], math.sqrt(2 * GRAVITY * height), 0.5)
  end
end)

sinew.test("it lands on its feet when it lets go of the top of a wall", function(t)
  stage.floor()
  local heroes, grips = {}, {}
  for i, top in ipairs{ 2.3, 2.6, 2.9 } do
    stage.block({ 3, top, 2 }, { 6 * i, top / 2, 1.35 })
    heroes[i] = balancer{ position = { 6 * i, top - 2.05, 0 } }
    grips[#grips + 1] = heroes[i]:grab("hand_l", vec3(6 * i + 0.2, top, 0.33))
    grips[#grips + 1] = heroes[i]:grab("hand_r", vec3(6 * i - 0.2, top, 0.33))
  end
  t:step(120)
  for _, grip in ipairs(grips) do grip:destroy() end
  t:step(150)
  for i, hero in ipairs(heroes) do t:equal(hero.stance, "steady", "hero " .. i) end
end)

sinew.test("it walks with 40 kg in both hands, clear of its knees", function(t)
  stage.floor()
  local speeds, heroes, crates = { 0.6, 1 }, {}, {}
  for i = 1, #speeds do
    heroes[i] = balancer{ position = { 6 * i, 0, 0 } }
    heroes[i]:on("fall", function() error("hero " .. i .. " fell") end)
    crates[i] = physics.body{ shape = physics.box(0.4, 0.3, 0.3), mass = 40, position = { 6 * i, 0.95, 0.35 } }
    for _, hand in ipairs{ "hand_l", "hand_r" } do heroes[i]:grab(hand, crates[i]) end
  end
  t:step(90)
  for _, hero in ipairs(heroes) do hero:play("walk") end
  for _ = 1, 300 do
    for i, hero in ipairs(heroes) do hero:move(vec3(0, 0, speeds[i])) end
    t:step()
  end
  for i, hero in ipairs(heroes) do
    t:near(hero.position.z, 5 * speeds[i], 0.8)
    at_least(crates[i].position.y, hero:joint("shin_l").y + 0.3, "the height of the crate")
  end
end)

sinew.test("pushed from behind on its way downstairs, it stays up at any point of its stride", function(t)
  stage.floor()
  local height, heroes = stage.stairs(16, 0.17, 0.3), {}
  for i = 1, 10 do
    heroes[i] = balancer{ position = { 3 * i - 16, height(4.35), 4.35 }, yaw = math.pi }
    heroes[i]:play("walk")
    heroes[i]:on("fall", function() error("hero " .. i .. " fell") end)
  end
  for tick = 1, 240 do
    for i, hero in ipairs(heroes) do
      hero:move(vec3(0, 0, -1.4))
      if tick == 20 + 3 * i then shove(hero, vec3(0, 0, -30)) end
    end
    t:step()
  end
  for _, hero in ipairs(heroes) do t:equal(hero.stance, "steady") end
end)

sinew.test("neither a load that it can carry nor its own hitboxes disturb a runner", function(t)
  stage.floor()
  local heroes = { balancer{ hitboxes = true }, balancer{ position = { 10, 0, 0 } },
                   balancer{ position = { 20, 0, 0 } } }
  t:step(5)
  for i, mass in pairs{ [2] = 2, [3] = 12 } do
    heroes[i]:grab("hand_r", physics.body{ shape = physics.box(0.1, 0.15, 0.2), mass = mass,
                                           position = heroes[i]:joint("hand_r") + vec3(-0.06, -0.14, 0) })
  end
  for _, hero in ipairs(heroes) do
    hero:play("run")
    hero:on("stagger", function() error("it staggered") end)
  end
  for tick = 1, 180 do
    for _, hero in ipairs(heroes) do
      hero:move(vec3(0, 0, 4.5))
      if tick == 120 then hero:jump(4) end
    end
    t:step()
  end
  for _, hero in ipairs(heroes) do at_least(hero.position.z, 11, "how far it ran") end
end)

sinew.test("one that is shoved into another does not stagger with it for ever", function(t)
  stage.floor()
  local heroes, staggers = {}, {}
  for i = 1, 8 do
    heroes[i], staggers[i] = balancer{ position = { (i - 1) // 2 * 6, 0, i % 2 == 0 and 0.7 + 0.03 * i or 0 } }, 0
    heroes[i]:on("stagger", function() staggers[i] = staggers[i] + 1 end)
  end
  t:step(5)
  for i = 1, 8, 2 do shove(heroes[i], vec3(0, 0, 120)) end
  t:step(300)
  for i, hero in ipairs(heroes) do
    at_most(staggers[i], 4, "the number of staggers")
    assert(hero.stance ~= "staggering")
  end
end)

sinew.test("a state's balance replaces the character's", function(t)
  stage.floor()
  local hero = balancer{ balance = false, machine = sinew.state_machine("guard", {
    start = "firm",
    states = { firm = { clip = "idle" }, loose = { clip = "idle", balance = { assist = 0.3 } } },
    transitions = { { from = "firm", to = "loose", trigger = "swap" },
                    { from = "loose", to = "firm", trigger = "swap" } },
  }) }
  for _, stance in ipairs{ "steady", "staggering", "steady" } do
    t:step(2)
    shove(hero, vec3(0, 0, 60))
    t:step(3)
    t:equal(hero.stance, stance)
    hero:trigger("swap")
  end
end)

sinew.test("a stagger outlasts a change of mass and a partial ragdoll, and a whole ragdoll ends it", function(t)
  stage.floor()
  local hero = balancer()
  shove(hero, vec3(0, 0, 80))
  t:step(5)
  hero.mass = 80
  hero:ragdoll{ root = "upper_arm_l" }
  t:step()
  t:equal(hero.stance, "staggering")
  wait_for(t, hero, "steady", 3)
  assert(hero.is_ragdoll)
  hero:recover()
  shove(hero, vec3(0, 0, 80))
  t:step(5)
  assert(not hero.is_ragdoll)
  hero:ragdoll()
  t:equal(hero.stance, "falling")
  wait_for(t, hero, "down", 3)
end)

sinew.test("its centre of mass is that of its limbs", function(t)
  stage.floor()
  local hero = stage.hero{ position = { 3, 0, 2 }, scale = 1.3 }
  hero:play("kick")
  t:step(20)
  local center, sum = hero.center_of_mass, vec3(0, 0, 0)
  hero:ragdoll()
  for _, limb in ipairs(hero:limbs()) do sum = sum + limb.position * (limb.mass / MASS) end
  t:near(center, sum, 1e-3)
  t:near(hero.center_of_mass, sum, 1e-3)
end)

sinew.test("a creature sways at a light blow, and falls over at a hard one", function(t)
  stage.floor()
  local fox = stage.shared_model(t, "khronos_fox.glb", { scale = 0.012 })
  local heroes = {}
  for i = 1, 2 do heroes[i] = sinew.character{ model = fox, balance = true, position = { 0, 0, 10 * i } } end
  t:step(5)
  for i, hero in ipairs(heroes) do
    hero:apply_impulse({ i == 1 and 25 or 400, 0, 0 }, hero.center_of_mass + vec3(0, 0.2, 0))
  end
  t:step(2)
  t:equal(heroes[1].stance, "staggering")
  t:step(200)
  t:equal({ heroes[1].stance, heroes[2].stance }, { "steady", "down" })
end)

sinew.test("balance that cannot work is an error that says why", function(t)
  local worm = sinew.model{ joints = { { name = "head", position = { 0, 0.2, 0 } },
                                       { name = "tail", parent = "head", position = { 0, 0, -1 } } } }
  local function machine(state) return sinew.state_machine("moves", { states = { only = state } }) end
  t:fails(function() sinew.character{ model = worm, balance = true } end, "balance needs legs")
  t:fails(function() balancer{ controller = false } end, "balance needs a controller")
  t:fails(function() balancer().controller = false end, "balance needs a controller")
  t:fails(function() stage.hero{ controller = false, machine = machine{ balance = true } } end,
          "balance needs a controller")
  t:fails(function() balancer{ balance = { asist = 1 } } end, 'did you mean "assist"')
  t:fails(function() balancer{ balance = { assist = -1 } } end, "assist")
  t:fails(function() machine{ balance = true, ragdoll = {} } end, "both ragdoll and balance")
end)

sinew.test("whatever a game does in the middle of a stagger, it stays finite and in one piece", function(t)
  stage.floor()
  local mannequin = require("sinew.mannequin")
  local other = sinew.model(mannequin, { scale = 0.8 })
  local function around(size) return vec3(math.random() - 0.5, 0, math.random() - 0.5) * (2 * size) end
  local deeds = {
    function(hero) shove(hero, around(150)) end,
    function(hero) shove(hero, around(60)) end,
    function(hero) hero:limb("head"):apply_torque(around(50)) end,
    function(hero) hero.position = hero.position + around(1) + vec3(0, math.random(), 0) end,
    function(hero) hero.yaw = 6 * math.random() end,
    function(hero) hero.balance = math.random(4) > 1 and { brace = math.random(2) == 1 } end,
    function(hero) hero.model = hero.model == other and mannequin or other end,
    function(hero) hero.rig = { foot_l = math.random(2) == 1, hand_r = math.random(2) == 1 } end,
    function(hero) hero.hitboxes = not hero.hitboxes end,
    function(hero) hero.crouch = math.random(2) == 1 and 1 end,
    function(hero) hero:ragdoll{ root = "spine", strength = 0.5 } end,
    function(hero) hero:recover{ clip = math.random(2) == 1 and "get_up_back" or nil } end,
    function(hero) hero:jump(4) end,
  }
  local heroes = {}
  for i = 1, 6 do heroes[i] = balancer{ position = { 20 * i - 70, 0, 0 } } end
  for _ = 1, 150 do
    for _, hero in ipairs(heroes) do
      local deed = math.random(#deeds)
      if deed ~= 3 or hero.balance then deeds[deed](hero) end
      t:step(math.random(0, 1))
      at_most(hero:joint("head"):distance(hero.center_of_mass), 1.2, "the distance to its head")
      at_most(hero.velocity:length(), 30, "its speed")
    end
  end
end)

sinew.test("on a taut bridge of planks it keeps all the momentum of a hard push", function(t)
  local heroes = {}
  for i = 1, 6 do
    local x, last = 4 * i, nil
    for z = -4, 4, 0.5 do
      local plank = z < 4 and
        physics.body{ shape = physics.box(2, 0.06, 0.48), position = { x, 2, z + 0.25 }, mass = 20 }
      physics.joint{ type = "hinge", a = plank or last, b = plank and last or nil, anchor = { x, 2, z },
        axis = { 1, 0, 0 } }
      last = plank
    end
    heroes[i] = balancer{ position = { x, 2.05, -3.25 + 0.25 * i } }
  end
  t:step(60)
  for _ = 1, 6 do
    for _, hero in ipairs(heroes) do shove(hero, vec3(0, 0, 400 / 6)) end
    t:step(1)
  end
  -- Its feet rub on the planks meanwhile.
  for _, hero in ipairs(heroes) do t:near(momentum(hero).z, 400, 40) end
end)
