local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

local WEIGHT = 70 * 9.81
local SOLES = 0.7 -- their friction; a pair has the geometric mean

local function floor(friction)
  return physics.body{ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 },
                       friction = friction }
end

local function standing(t, options)
  options = options or {}
  options.feet = true
  local hero = stage.hero(options)
  hero:play("idle")
  t:step(5)
  return hero
end

---Walks, and returns the mean and the greatest force of a grip or a joint.
local function strain(t, hero, grip, velocity, ticks)
  local sum, peak = vec3(0, 0, 0), 0
  stage.walk(t, hero, velocity, ticks, function()
    sum, peak = sum + grip.force, math.max(peak, grip.force:length())
  end)
  return sum / ticks, peak
end

for _, friction in ipairs{ 0.1, 0.6 } do
  sinew.test(("a pinned hand holds it back, and it pulls as friction of %g allows"):format(friction), function(t)
    floor(friction)
    local hero, pin = standing(t), vec3(-0.2, 1.3, -0.3)
    local grip = hero:grab("hand_r", pin)
    local _, jerk = strain(t, hero, grip, { 0, 0, 1.4 }, 180)
    local force = strain(t, hero, grip, { 0, 0, 1.4 }, 120)
    at_most(jerk, 6 * WEIGHT, "the jerk")
    at_most(hero.position.z, 0.6, "how far it got")
    t:near(hero:joint("hand_r"), pin, 0.02)
    t:near(-force.z, math.sqrt(SOLES * friction) * (WEIGHT - force.y), 15)
    assert(not hero.is_ragdoll)
    grip:destroy()
    stage.walk(t, hero, { 0, 0, 1.4 }, 90)
    t:near(hero.velocity, { 0, 0, 1.4 }, 1e-3)
    t:equal(#hero:limbs(), 0)
  end)
end

for _, way in ipairs{ "hitbox", "partial ragdoll" } do
  sinew.test("a plain joint holds it back by a " .. way, function(t)
    floor(0.6)
    local hero = standing(t, { hitboxes = true })
    if way ~= "hitbox" then hero:ragdoll{ root = "upper_arm_r", strength = 0.3 } end
    local hand = hero:limb("hand_r")
    local rope = physics.joint{ type = "distance", a = hand, anchor_b = hand.position - vec3(0, 0, 5),
                                limits = { -5, 0 } }
    strain(t, hero, rope, { 0, 0, 1.4 }, 180)
    local force = strain(t, hero, rope, { 0, 0, 1.4 }, 240)
    at_most(hero.position.z, 0.8, "how far it got")
    t:near(-force.z, math.sqrt(SOLES * 0.6) * (WEIGHT - force.y), 20)
  end)
end

sinew.test("a lantern on a joint leaves its walking alone", function(t)
  floor(0.6)
  local hero = standing(t, { hitboxes = true })
  local hand = hero:limb("hand_r")
  physics.joint{ a = physics.body{ shape = physics.sphere(0.05), mass = 1, position = hand.position - vec3(0.3, 0, 0) },
                 b = hand, anchor = hand.position }
  stage.walk(t, hero, { 0, 0, 4 }, 1)
  t:near(hero.velocity.z, 4, 0.01)
end)

for _, balance in ipairs{ false, true } do
  local who = balance and "a balancing character" or "a character"

  sinew.test(who .. " hangs from a ledge by its weight, and falls when it lets go", function(t)
    local wall = stage.block({ 4, 4, 1 }, { 0, 2, 0.85 })
    wall.friction = 0
    local hero = stage.hero{ position = { 0, 2.1, 0 }, balance = balance }
    local grips = { hero:grab("hand_l", wall, { point = { 0.2, 4, 0.35 } }),
                    hero:grab("hand_r", wall, { point = { -0.2, 4, 0.35 } }) }
    t:step(240)
    local borne = 0
    stage.walk(t, hero, { 0, 0, 0 }, 60, function() borne = borne + (grips[1].force.y + grips[2].force.y) / 60 end)
    t:near(borne, WEIGHT, 0.02 * WEIGHT)
    t:near(hero:joint("hand_l"), { 0.2, 4, 0.35 }, 0.02)
    t:near(hero:joint("head").y, 3.75, 0.2)
    for _, grip in ipairs(grips) do grip:destroy() end
    t:step(30)
    local speed = hero.velocity.y
    t:step(30)
    t:near(speed - hero.velocity.y, 9.81 / 2, 0.1)
  end)

  sinew.test(who .. " carries a case, and leans away from it", function(t)
    floor(0.6)
    local hero = standing(t, { balance = balance })
    local hand = hero:joint("hand_r")
    local case = physics.body{ shape = physics.box(0.1, 0.3, 0.4), mass = 20, position = hand - vec3(0.03, 0.25, 0) }
    local grip = hero:grab("hand_r", case, { point = hand })
    t:step(120)
    t:near(strain(t, hero, grip, { 0, 0, 0 }, 120).y, -20 * 9.81, 15)
    at_least(case.position.y, 0.3, "the case's height")
    local feet = (hero:joint("foot_l") + hero:joint("foot_r")) / 2
    t:near((70 * hero.center_of_mass.x + 20 * case.position.x) / 90, feet.x, 0.04) -- upright, it would be 0.06 off
  end)

  sinew.test(who .. " drags a crate, and cannot drag one that friction holds", function(t)
    floor(0.6)
    for _, mass in ipairs{ 30, 400 } do
      local hero = standing(t, { position = { mass / 10, 0, 0 }, balance = balance })
      local crate = physics.body{ shape = physics.box(1, 0.9, 1), mass = mass,
                                  position = { mass / 10 - 0.2, 0.45, -0.9 } }
      hero:play("walk")
      strain(t, hero, hero:grab("hand_r", crate), { 0, 0, 0.6 }, 240)
      if mass == 30 then
        at_least(crate.position.z, 0.3, "the crate's place")
      else
        t:near(crate.position.z, -0.9, 0.02)
      end
    end
  end)

  sinew.test(who .. " crouches to what it cannot lift, and stands up when it lets go", function(t)
    floor(0.6)
    local hero = standing(t, { balance = balance })
    local crate = physics.body{ shape = physics.box(0.6, 0.5, 0.6), mass = 300, position = { -0.2, 0.25, 0.65 } }
    local grip = hero:grab("hand_r", crate)
    t:step(180)
    at_most(-strain(t, hero, grip, { 0, 0, 0 }, 60).y, hero.controller.push_force, "its lift")
    t:near(crate.position, { -0.2, 0.25, 0.65 }, 0.02)
    t:near(hero:joint("hand_r"), grip.point, 0.02)
    at_most(hero:joint("head").y, 1.35, "its head's height")
    grip:destroy()
    t:step(240)
    at_least(hero:joint("head").y, 1.45, "its head's height")
  end)
end

sinew.test("a velocity that is written replaces that of a character that is held", function(t)
  floor(0)
  local hero = standing(t)
  local ball = physics.body{ shape = physics.sphere(0.1), mass = 7, position = hero:joint("hand_r") - vec3(0.1, 0, 0) }
  hero:grab("hand_r", ball)
  for _ = 1, 4 do
    hero.velocity = { 0, 0, 2 }
    t:step(30)
  end
  t:near(hero.velocity.z, 2, 0.15)
end)

sinew.test("with no controller it goes where it is told, and its grip slips", function(t)
  local hero = stage.hero{ controller = false }
  local _, peak = strain(t, hero, hero:grab("hand_r", (hero:joint("hand_r"))), { 0, 0, 1 }, 120)
  t:near(hero.position.z, 2, 1e-3)
  at_most(peak, 3.4 * WEIGHT, "the force")
end)

sinew.test("it swings on a rope with the period of a pendulum, and flies on when it lets go", function(t)
  local hero = stage.hero{ position = { 0, 0, 0 } }
  local knot = physics.body{ shape = physics.sphere(0.03), mass = 1, position = { -0.18, 1.95, 0 } }
  physics.joint{ type = "distance", a = knot, anchor_b = { -0.18, 7.95, 0 } }
  local grip = hero:grab("hand_r", knot, { point = knot.position })
  t:step(120)
  hero:apply_impulse({ 0, 0, 140 })
  t:step(10)
  stage.wait(t, 3, "the far end", function() return hero.velocity.z < 0 end)
  local half = stage.wait(t, 4, "the near end", function() return hero.velocity.z > 0 end)
  t:near(half, math.pi * math.sqrt((7.95 - 1.4) / 9.81), 0.12) -- the trunk hangs upright from its shoulder
  stage.wait(t, 3, "the bottom", function() return hero.position.z > 0 end)
  local speed = hero.velocity.z
  at_least(speed, 1.5, "its speed")
  grip:destroy()
  t:step(20)
  t:near(hero.velocity.z, speed, 0.05)
end)

sinew.test("of two that pull against each other, the heavier wins", function(t)
  floor(0.6)
  local big = standing(t, { mass = 100 })
  local small = standing(t, { mass = 50, position = { -0.4, 0, -0.8 }, yaw = 0 })
  big:grab("hand_r", small, { point = small:joint("hand_l") })
  stage.walk(t, big, { 0, 0, 1 }, 240, function() small:move{ 0, 0, -1 } end)
  at_least(small.position.z, 1, "how far the lighter is pulled")
  t:near(big:joint("hand_r"), (small:joint("hand_l")), 0.03)
end)

sinew.test("on ice two that pull each other keep their common centre of mass", function(t)
  floor(0)
  local big, small = standing(t, { mass = 90 }), standing(t, { mass = 45, position = { 0, 0, 2.5 } })
  local function center() return (90 * big.center_of_mass.z + 45 * small.center_of_mass.z) / 135 end
  local before = center()
  big:grab("hand_r", small, { point = small:joint("hand_r") })
  t:step(40)
  at_least(big.position.z, 0.1, "how far the heavier has slid")
  t:near(center(), before, 0.05)
end)

sinew.test("it drags a limp body by the foot", function(t)
  floor(0.6)
  local body = stage.hero{ position = { 0, 0, -1.2 }, mass = 55 }
  body:ragdoll()
  body:apply_impulse({ 0, 0, -60 }, (body:joint("chest")))
  t:step(200)
  local foot, start = body:joint("foot_l"), body.position
  local hero = standing(t, { position = { foot.x + 0.2, 0, foot.z + 0.6 } })
  local grip = hero:grab("hand_r", body:limb("foot_l"), { point = foot })
  strain(t, hero, grip, { 0, 0, 0.5 }, 60)
  local force = strain(t, hero, grip, { 0, 0, 0.5 }, 180)
  at_least(body.position.z - start.z, 1.2, "how far it is dragged")
  at_most(-force.z, 55 * 9.81 * math.sqrt(0.7 * 0.6), "the pull") -- less, since the leg is off the floor
end)

sinew.test("a grip breaks under more than its break_force, once, and holds under less", function(t)
  local broken, grips = {}, {}
  for i, share in ipairs{ 0.8, 3 } do
    local hero = stage.hero{ position = { 5 * i, 0, 0 } }
    grips[i] = hero:grab("hand_r", hero:joint("hand_r") + vec3(0, 1, 0), { name = "grip " .. i })
    grips[i]:on("break", function(self) broken[#broken + 1] = self.name end)
    t:step(180)
    grips[i].break_force = share * WEIGHT
  end
  t:step(60)
  t:equal({ broken, grips[1].alive, grips[2].alive }, { { "grip 1" }, false, true })
end)

sinew.test("a grip lasts through a fall, getting up and a change of size", function(t)
  floor(0.6)
  local hero = standing(t)
  local ball = physics.body{ shape = physics.sphere(0.08), mass = 5, position = hero:joint("hand_r") - vec3(0.1, 0, 0) }
  local grip = hero:grab("hand_r", ball)
  stage.push(hero)
  t:step(240)
  assert(hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" })
  t:step(180)
  hero.scale = 1.2
  t:step(60)
  t:equal({ grip.alive, grip.joint, hero.is_ragdoll }, { true, "hand_r", false })
  assert(grip.target == ball)
  t:near(hero:joint("hand_r"), grip.point, 0.03)
  at_least(ball.position.y, 0.6, "the ball's height")
end)

sinew.test("a grip ends with either side, and does not break", function(t)
  floor(0.6)
  local hero, other = standing(t), standing(t, { position = { -0.7, 0, 0 } })
  local ball = physics.body{ shape = physics.sphere(0.1), position = { 0.5, 1, 0 } }
  local grips = { hero:grab("hand_l", ball), hero:grab("hand_r", other), other:grab("hand_r", { -1, 1, 0 }) }
  for _, grip in ipairs(grips) do grip:on("break", function() error("it broke") end) end
  t:step(10)
  ball:destroy()
  other:destroy()
  t:equal({ grips[1].alive, grips[2].alive, grips[3].alive }, { false, false, false })
  t:step(2)
  t:equal(#hero:limbs(), 0)
end)

sinew.test("a wrong grab says what is wrong", function(t)
  local hero = stage.hero{ hitboxes = true }
  local function fails(text, ...)
    local ok, message = pcall(hero.grab, hero, ...)
    assert(not ok and tostring(message):find(text, 1, true), tostring(message))
  end
  fails('did you mean "hand_r"', "hand_rr", { 0, 0, 0 })
  fails("a body, a character or a point", "hand_r")
  fails("cannot grab itself", "hand_r", hero)
  fails("cannot grab itself", "hand_r", hero:limb("head"))
  fails('did you mean "break_force"', "hand_r", { 0, 0, 0 }, { break_forse = 1 })
  fails("break_force", "hand_r", { 0, 0, 0 }, { break_force = -1 })
  fails('takes no "point"', "hand_r", { 0, 0, 0 }, { point = { 1, 0, 0 } })
  t:step()
end)

sinew.test("a staff in a grip stays out of the floor as its holder falls and gets up", function(t)
  stage.floor()
  local hero = stage.hero{ feet = true }
  hero:play("idle")
  t:step(10)
  local staff = physics.body{ shape = physics.capsule(0.03, 1.2), mass = 2, position = (hero:joint("hand_r")) }
  local grip = hero:grab("hand_r", staff)
  hero:ragdoll()
  hero:apply_impulse({ 0, 0, 150 }, (hero:joint("chest")))
  for tick = 1, 330 do
    if tick == 150 then assert(hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" }) end
    t:step()
    stage.at_least(staff.position.y - 0.57 * math.abs((staff.rotation * vec3(0, 1, 0)).y), 0, "its lower end's height")
  end
  assert(grip.alive)
  t:equal(hero.stance, "steady")
  t:near(staff.position, hero:joint("hand_r"), 0.1)
end)
