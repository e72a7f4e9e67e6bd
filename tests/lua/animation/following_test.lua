-- IK goals that turn their tip, and that follow a body or a character.
local mannequin = require("sinew.mannequin")
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat

local TILT = quat.euler(0.4, -0.7, 1.1)

local function figure(options)
  options = options or {}
  options.model, options.controller = mannequin, options.controller or false
  local hero = sinew.character(options)
  hero:play("idle")
  return hero
end

local function point_on(character, joint, offset)
  local position, rotation = character:joint(joint)
  return position + rotation * offset * character.scale, rotation
end

for solver, root in pairs{ two_bone = "upper_arm_r", fabrik = "spine", ccd = "spine" } do
  sinew.test(solver .. " turns its tip to a rotation in the world, by its weight, until that is nil", function(t)
    local hero, twin = figure{ yaw = 1, scale = 2 }, figure{ yaw = 1, scale = 2 }
    local target = hero.rotation * vec3(-0.5, 2.6, 0.7)
    local goal = hero:ik{ type = solver, root = root, tip = "hand_r", target = target, rotation = TILT }
    local plain = twin:ik{ type = solver, root = root, tip = "hand_r", target = target }
    t:step()
    t:near({ hero:joint("hand_r") }, { target, TILT }, 1e-3)
    goal.weight, plain.weight = 0.25, 0.25
    t:step()
    t:near(select(2, hero:joint("hand_r")), select(2, twin:joint("hand_r")):slerp(TILT, 0.25), 1e-3)
    goal.rotation = nil
    t:step()
    t:near({ hero:joint("hand_r") }, { twin:joint("hand_r") }, 1e-5)
  end)
end

sinew.test("a hand stays on a body through its bounces, and where it was once the body is gone", function(t)
  physics.body{ type = "static", shape = physics.box(0.2, 0.1, 0.2), position = { -0.2, 1.05, 0.3 }, restitution = 1 }
  local ball = physics.body{ shape = physics.sphere(0.05), position = { -0.2, 1.6, 0.3 }, restitution = 0.9,
                             friction = 0, angular_velocity = { 3, 5, 7 } }
  local hero, offset = figure(), vec3(0.03, 0, 0)
  hero:ik{ tip = "hand_r", target = { ball, offset }, rotation = TILT }
  for _ = 1, 90 do
    t:step()
    t:near({ hero:joint("hand_r") }, { ball:to_world(offset), ball.rotation * TILT }, 1e-3)
  end
  local last = hero:joint("hand_r")
  ball:destroy()
  t:step(5)
  t:near(hero:joint("hand_r"), last, 1e-3)
end)

sinew.test("hands hold on down a line of walkers, in whatever order they were made", function(t)
  physics.body{ type = "static", shape = physics.box(40, 1, 40), position = { 0, -0.5, 0 } }
  local line, offset = {}, vec3(0.02, 0, 0)
  for _, place in ipairs{ 3, 1, 4, 2 } do
    line[place] = figure{ position = { 0, 0, -0.62 * place }, controller = { radius = 0.15 } }
    line[place]:play("walk", { time = place / 7, speed = 0.5 })
  end
  for i = 2, #line do
    line[i]:ik{ type = "fabrik", root = "spine", tip = "hand_r", target = { line[i - 1], "chest", offset } }
  end
  for tick = 1, 60 do
    for _, walker in ipairs(line) do walker:move{ math.sin(tick), 0, 1 } end
    t:step()
    for i = 2, #line do t:near(line[i]:joint("hand_r"), (point_on(line[i - 1], "chest", offset)), 1.1e-3) end
  end
end)

sinew.test("a second hand stays on what the first one holds", function(t)
  local hero, offset = figure(), vec3(0, 0, 0.05)
  local staff = physics.body{ shape = physics.capsule(0.02, 1) }
  hero:attach(staff, "hand_r")
  local first = hero:ik{ tip = "hand_r" }
  hero:ik{ tip = "hand_l", target = { staff, offset = offset } }
  for tick = 1, 30 do
    hero:move{ 5, 0, 0 }
    first.target = hero.position + vec3(0.08, 1.3 + 0.1 * math.sin(tick), 0.3)
    t:step()
    t:near(hero:joint("hand_l"), staff:to_world(offset), 1e-3)
  end
end)

sinew.test("a head follows a ragdoll, and a point takes a leader's place", function(t)
  physics.body{ type = "static", shape = physics.box(40, 1, 40), position = { 0, -0.5, 0 } }
  local watcher, victim = figure(), figure{ position = { 1, 0, 3 } }
  local goal = watcher:ik{ type = "look_at", tip = "head", target = { victim, joint = "head" } }
  victim:ragdoll()
  for _ = 1, 40 do
    t:step()
    local eye, rotation = watcher:joint("head")
    t:near(goal.target, (victim:joint("head")), 1e-5)
    t:near(rotation * vec3(0, 0, 1), (goal.target - eye):normalized(), 1e-3)
  end
  goal.target = { 0, 1, 2 }
  t:step()
  t:near(goal.target, { 0, 1, 2 }, 0)
end)

sinew.test("two characters may follow each other, and outlive each other", function(t)
  local one, other = figure(), figure{ position = { -0.4, 0, 0.7 }, yaw = math.pi }
  local goal = one:ik{ tip = "hand_r", target = { other, "hand_r" } }
  other:ik{ tip = "hand_r", target = { one, "hand_r" } }
  t:step(5)
  t:near(goal.miss, one:joint("hand_r"):distance((other:joint("hand_r"))), 1e-4)
  other:destroy()
  goal.weight = 0.5
  t:step()
  t:fails(function() goal.target = { other } end, "destroyed")
end)

sinew.test("a target that makes no sense says why", function(t)
  local hero, ball = figure(), physics.body{ shape = physics.sphere(0.1) }
  t:fails(function() hero:ik{ tip = "hand_r", target = { ball, "head" } } end, "cannot name a joint")
  t:fails(function() hero:ik{ tip = "hand_r", target = { hero, "haed" } } end, '"head"')
  t:fails(function() hero:ik{ tip = "hand_r", target = { ball, ofset = vec3() } } end, "offset")
  t:fails(function() hero:ik{ tip = "hand_r", target = { ball, vec3(), vec3() } } end, "target must be")
  t:fails(function() hero:ik{ tip = "hand_r", target = ball } end, "target")
  t:fails(function() hero:ik{ type = "look_at", tip = "head", rotation = TILT } end, "cannot have a rotation")
end)
