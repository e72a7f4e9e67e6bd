-- A limb that has passed through what it held collides with it again only once they are apart.
local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

local function kinematic(shape, at) return physics.body{ type = "kinematic", shape = shape, position = at } end

---Each makes the parts of a hold at a point. The first is gripped.
local HOLDS = {
  { "knot", function(at) return { kinematic(physics.box(0.05, 0.05, 0.05), at) } end },
  { "ball", function(at) return { kinematic(physics.sphere(0.04), at) } end },
  { "bar", function(at) return { kinematic(physics.box(0.03, 0.03, 0.3), at) } end },
  { "ring", function(at)
    local parts = {}
    for _, side in ipairs{ -0.05, 0.05 } do
      parts[#parts + 1] = kinematic(physics.box(0.02, 0.02, 0.12), at + vec3(side, 0, 0))
      parts[#parts + 1] = kinematic(physics.box(0.12, 0.02, 0.02), at + vec3(0, 0, side))
    end
    return parts
  end },
}

for _, hold in ipairs(HOLDS) do
  sinew.test("it drops freely from a " .. hold[1] .. " that hoisted it", function(t)
    stage.floor()
    local hung = {}
    for i = 1, 4 do
      local hero = stage.hero{ balance = i > 2, position = { 4 * i, 0, 0 } }
      hero:play("idle")
      hung[i] = { hero = hero, joint = i % 2 == 0 and "foot_r" or "hand_r" }
    end
    t:step(5)
    for i, one in ipairs(hung) do
      local point = one.hero:joint(one.joint)
      if i <= 2 then one.hero:ragdoll() end
      one.parts = hold[2](point)
      one.grip = one.hero:grab(one.joint, one.parts[1], { point = point })
      for _, part in ipairs(one.parts) do part.velocity = { 0, 2, 0 } end
    end
    t:step(120)
    for _, one in ipairs(hung) do
      for _, part in ipairs(one.parts) do part.velocity = { 0, 0, 0 } end
    end
    t:step(90)
    for _, one in ipairs(hung) do
      one.height, one.speed = one.hero.center_of_mass.y, one.hero.velocity.y
      one.grip:destroy()
    end
    t:step(30)
    for _, one in ipairs(hung) do
      t:near(one.height + one.speed / 2 - one.hero.center_of_mass.y, 9.81 / 8, 0.1)
    end
  end)
end

sinew.test("a foot that lets go of the floor does not sink into it", function(t)
  local floor = stage.floor()
  local hero = stage.hero{ balance = true }
  hero:play("idle")
  t:step(5)
  local grip = hero:grab("foot_r", floor)
  stage.walk(t, hero, { 0, 0, 0 }, 30, function() at_least(hero:joint("foot_r").y, 0.05, "the held ankle's height") end)
  at_most(grip.force:length(), hero.mass * 9.81 / 2, "the grip's force")
  hero:ragdoll()
  grip:destroy()
  stage.walk(t, hero, { 0, 0, 0 }, 120, function() at_least(hero:joint("foot_r").y, 0, "the ankle's height") end)
end)

sinew.test("a hand that has let go of a ball is solid to it again once they are apart", function(t)
  stage.floor()
  local hero = stage.hero{ hitboxes = true }
  hero:ragdoll()
  t:step(150)
  local hand = hero:limb("hand_r")
  local ball = physics.body{ shape = physics.sphere(0.03), mass = 0.1, position = hand.position }
  local grip = hero:grab("hand_r", ball)
  t:step(20)
  grip:destroy()
  stage.walk(t, hero, { 0, 0, 0 }, 10, function() at_most(ball.velocity.y, 0.1, "the ball's upward speed") end)
  local has_met = false
  ball:on("contact", function(_, other) has_met = has_met or other == hero or other == hand end)
  ball.position, ball.velocity = hand.position + vec3(0, 0.3, 0), { 0, 0, 0 }
  t:step(30)
  assert(has_met)
end)
