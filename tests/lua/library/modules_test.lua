local tween, timer = require("sinew.tween"), require("sinew.timer")
local menu, steering = require("sinew.menu"), require("sinew.steering")
local vec3, quat, input, physics = sinew.vec3, sinew.quat, sinew.input, sinew.physics

sinew.test("a tween moves numbers, vectors and rotations, and ends exactly", function(t)
  local thing = { size = 1, place = vec3(0, 0, 0), turn = quat() }
  local task = tween.to(thing, { size = 0.3, place = vec3(4, 0, 0), turn = quat.euler(2, 0, 0) }, 1, "linear")
  t:step(16)
  t:near(thing.size, 1 - 0.7 / 4, 1e-6)
  t:near(thing.place, { 1, 0, 0 }, 1e-5)
  t:near(thing.turn, quat.euler(0.5, 0, 0), 1e-5)
  t:step(45)
  t:equal({ thing.size, task.alive }, { 0.3, false })
  for name, ease in pairs(tween.eases) do t:near({ ease(0), ease(1) }, { 0, 1 }, 1e-9, name) end
  t:fails(function() tween.to(thing, { size = 1 }, 1, "smoth") end, "smooth")
  t:fails(function() tween.to(thing, { colour = 1 }, 1) end, "colour")
end)

sinew.test("a tween moves the camera, and stops when its body is destroyed", function(t)
  local body = physics.body{ type = "kinematic", shape = physics.sphere(1) }
  local task = tween.to(body, { position = { 0, 9, 0 } }, 1)
  tween.to(sinew.camera, { fov = 0.5 }, 0.1)
  t:step(31)
  t:near({ body.position.y, sinew.camera.fov }, { 4.5, 0.5 }, 1e-4)
  body:destroy()
  t:step()
  t:equal(task.alive, false)
end)

sinew.test("timers keep time without drift, and stop when told", function(t)
  local beats, few, rang = 0, 0, nil
  timer.every(0.11, function() beats = beats + 1 end)
  timer.every(0.001, function() few = few + 1; return few < 3 end)
  timer.after(0.5, function() rang = sinew.time() end)
  timer.after(1, error):cancel()
  t:step(663)
  t:equal({ beats, few }, { 100, 3 })
  t:near(rang, 0.5, 1e-6)
end)

sinew.test("a menu wraps round, and chooses by key or by click", function(t)
  local chosen = {}
  local function item(name) return { name, function() chosen[#chosen + 1] = name end } end
  local open = menu.new{ title = "Menu", item("a"), item("b"), item("c") }
  function sinew.update() open:update() end
  function sinew.draw() open:draw() end
  local width, height = sinew.gfx.size()
  input.set("mouse", width / 2, height * 0.52 + 70)
  t:step()
  open.selected = 1
  for _, key in ipairs{ "up", "return", "pad:dpad_down", "pad:a", "mouse:left" } do
    input.press(key)
    t:step()
    input.release(key)
  end
  t:draw()
  t:equal(chosen, { "c", "a", "b" })
  t:fails(function() menu.new{ { "Play" } } end, "item 1")
end)

sinew.test("steering arrives short of its goal, keeps apart and stops at a ledge", function(t)
  physics.body{ type = "static", shape = physics.box(10, 1, 10), position = { 0, -0.5, 0 } }
  local walker = sinew.character{ model = require("sinew.mannequin") }
  local goal = vec3(3, 7, 0)
  function sinew.update()
    walker:move(steering.keep_off_ledges(walker, steering.arrive(walker.position, goal, 3, 1)))
  end
  t:step(180)
  t:near(walker.position, { 2, 0, 0 }, 0.02)
  goal = vec3(20, 0, 0)
  t:step(180)
  t:near(walker.position, { 4.4, 0, 0 }, 0.06)
  local neighbour = { position = walker.position + vec3(0, 0, 0.5) }
  t:near(steering.separate(walker, { walker, neighbour }, 2), { 0, 0, -0.75 }, 1e-5)
  local fleeing = steering.seek(goal, vec3(20, 5, 9), -1)
  t:near(steering.approach(vec3(1, 0, 0), fleeing + vec3(1, 0, 0), 0.25), { 1, 0, -0.25 }, 1e-5)
end)

sinew.test("a tween turns a joint's motor up, and stops with the joint", function(t)
  local wheel = physics.body{ shape = physics.sphere(1) }
  local joint = physics.joint{ type = "hinge", a = wheel, motor = { speed = 0, max_force = 1 } }
  local task = tween.to(joint.motor, { speed = 2 }, 1, "linear")
  t:step(31)
  t:near(joint.motor.speed, 1, 1e-5)
  joint:destroy()
  t:step()
  t:equal(task.alive, false)
end)
