local vec3, quat = sinew.vec3, sinew.quat

local function figure()
  return sinew.character{ model = require("sinew.mannequin"), controller = false,
                          position = { 5, 1, -2 }, yaw = 1, scale = 2 }
end

local function in_world(hero, x, y, z) return hero.position + hero.rotation * vec3(x, y, z) * hero.scale end

sinew.test("the pose hook turns and places joints afresh on every tick, in either space", function(t)
  local hero, kept = figure(), nil
  local bow, twist = quat.axis_angle({ 1, 0, 0 }, 0.5), quat.axis_angle({ 0, 1, 0 }, 0.7)
  hero:on("pose", function(_, pose)
    kept = pose
    pose:rotate("spine", bow)
    pose:rotate("spine", twist)
    t:near(select(2, pose:get("head", "model")), bow * twist, 1e-5)
    pose:rotate("head", twist, "model")
    pose:set("hips", pose:get("hips") + vec3(0, 0.5, 0))
    pose:set("hand_l", { 1, 2, 3 }, bow, "model")
  end)
  t:step(3)
  t:near(select(2, hero:joint("head")), hero.rotation * twist * bow * twist, 1e-5)
  t:near(hero:joint("hips"), in_world(hero, 0, 1.48, 0), 1e-5)
  t:near(hero:joint("hand_l"), in_world(hero, 1, 2, 3), 1e-4)
  t:fails(function() kept:get("head") end, "only inside")
end)

for solver, root in pairs{ two_bone = "upper_arm_r", fabrik = "spine", ccd = "spine" } do
  sinew.test(solver .. " holds a hand on a point in the world, after the pose hook, until it is destroyed", function(t)
    local hero = figure()
    hero:play("idle")
    hero:on("pose", function(_, pose) pose:rotate("chest", quat.axis_angle({ 0, 1, 0 }, 0.3)) end)
    local goal = hero:ik{ type = solver, root = root, tip = "hand_r", pole = in_world(hero, -1, 0, -1) }
    for step = 1, 20 do
      goal.target = in_world(hero, -0.3, 1.1 + 0.03 * step, 0.35)
      t:step()
      t:near(hero:joint("hand_r"), goal.target, 0.001)
    end
    goal.target, goal.pole = in_world(hero, 0, 9, 0), nil
    t:step()
    t:near(goal.miss, hero:joint("hand_r"):distance(goal.target), 1e-3)
    goal:destroy()
    t:step()
    t:near(hero:joint("hand_r").y, 1 + 2 * 0.89, 0.15)
  end)
end

sinew.test("a head looks at its target, as far as its limits let it", function(t)
  local hero = figure()
  local goal = hero:ik{ type = "look_at", root = "neck", tip = "head", target = in_world(hero, 3, 2, 2) }
  t:step()
  local position, rotation = hero:joint("head")
  t:near(rotation * vec3(0, 0, 1), (goal.target - position):normalized(), 1e-3)
  goal.limits = { neck = { swing = 0 }, head = { axis = { 0, 1, 0 }, hinge = { -0.25, 0.25 } } }
  t:step()
  t:near(select(2, hero:joint("head")), quat.axis_angle({ 0, 1, 0 }, 1.25), 1e-4)
  t:equal(goal.limits.head.hinge, { -0.25, 0.25 })
end)

sinew.test("a soft or limited arm stops short of straight", function(t)
  local hero = figure()
  local goal = hero:ik{ tip = "hand_r", target = in_world(hero, -0.19, 1.435, 0.53) }
  local function reach()
    t:step()
    return hero:joint("hand_r"):distance((hero:joint("upper_arm_r"))) / 2
  end
  t:near(reach(), 0.55, 1e-4)
  goal.softness = 0.2
  t:near(reach(), 0.513, 0.005)
  goal.softness, goal.min_bend = 0, math.pi / 2
  t:near(reach(), math.sqrt(0.2986 ^ 2 + 0.2584 ^ 2), 1e-3)
end)

sinew.test("a goal checks its joints, and ends with its character", function(t)
  local hero = figure()
  t:fails(function() hero:ik{ tip = "hand_x", target = { 0, 0, 0 } } end, 'did you mean "hand_l"')
  t:fails(function() hero:ik{ type = "ccd", root = "foot_l", tip = "head", target = { 0, 0, 0 } } end, "foot_l")
  t:fails(function() hero:ik{ type = "ccd", root = "hips", tip = "head", limits = { neck = {} } } end, "swing")
  local goal = hero:ik{ tip = "hand_l" }
  t:fails(function() goal.weight = 2 end, "weight")
  hero:destroy()
  t:equal({ goal.alive, goal.character }, { false, hero })
end)
