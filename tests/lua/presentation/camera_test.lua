local physics, camera, input, vec3 = sinew.physics, sinew.camera, sinew.input, sinew.vec3

local function block(x, y, z, position)
  return physics.body{ type = "static", shape = physics.box(x, y, z), position = position }
end

local function hero_on_ground()
  block(200, 1, 200, { 0, -0.5, 0 })
  local hero = sinew.character{ model = require("sinew.mannequin") }
  hero:play("idle")
  return hero
end

local function in_picture(point)
  local x, y = camera.to_screen(point)
  local width, height = sinew.gfx.size()
  return x ~= nil and x > 0 and x < width and y > 0 and y < height
end

sinew.test("a pixel's ray comes back to that pixel from any view", function(t)
  local function spread() return math.random() * 20 - 10 end
  for _ = 1, 200 do
    camera.position, camera.target = { spread(), spread(), spread() }, { spread(), spread(), spread() }
    camera.fov = 0.3 + math.random() * 2
    local x, y = math.random() * 1280, math.random() * 720
    local origin, direction = camera.ray(x, y)
    t:near({ camera.to_screen(origin + direction * 7) }, { x, y }, 0.05)
    t:equal(camera.to_screen(origin - direction), nil)
  end
end)

sinew.test("the field of view is vertical, and picking finds what is under a pixel", function(t)
  camera.position, camera.target, camera.fov = { 0, 0, 10 }, { 0, 0, 0 }, math.pi / 2
  t:near({ camera.to_screen({ 5, 10, 0 }) }, { 640 + 180, 0 }, 0.01)
  local box = block(2, 2, 2, { 5, 0, -1 })
  local hit = camera.pick(640 + 180, 360)
  t:equal(hit.body, box)
  t:near(hit.point, vec3(5, 0, 0), 1e-3)
  t:equal(camera.pick(640, 360), nil)
  t:equal(camera.pick(640 + 180, 360, { except = { box } }), nil)
end)

sinew.test("a stick is turned to the view and keeps its length", function(t)
  camera.position, camera.target = { -3, 4, 0 }, { 0, 0, 0 }
  t:near(camera.on_ground(0, 0.5), vec3(0.5, 0, 0), 1e-6)
  t:near(camera.on_ground(1, 0), vec3(0, 0, 1), 1e-6)
end)

sinew.test("following keeps its distance behind the hero, and nil lets go", function(t)
  local hero = hero_on_ground()
  camera.follow(hero, { distance = 5, height = 1, pitch = 0 })
  for _ = 1, 60 do
    hero:move({ 3, 0, 0 })
    t:step()
  end
  t:step(120)
  t:near(camera.position, hero.position + vec3(0, 1, -5), 0.01)
  camera.follow(nil)
  local position = camera.position
  hero.position = { 50, 0, 0 }
  t:step(5)
  t:equal({ camera.position, camera.mode }, { position, "fixed" })
end)

sinew.test("no wall ever comes between the camera and the hero", function(t)
  local hero = hero_on_ground()
  block(10, 6, 0.2, { 0, 3, -2 })
  block(0.5, 6, 0.5, { 2, 3, 1 })
  camera.follow(hero, { distance = 5, height = 1.3 })
  local nearest, farthest = math.huge, 0
  for _ = 1, 600 do
    camera.yaw = camera.yaw + 0.02
    t:step()
    local chest = hero.position + vec3(0, 1.3, 0)
    local distance = camera.position:distance(chest)
    t:equal(physics.raycast(chest, camera.position - chest, distance + 0.1, { except = { hero } }), nil)
    nearest, farthest = math.min(nearest, distance), math.max(farthest, distance)
  end
  t:equal(nearest < 2 and farthest > 4.9, true)
end)

sinew.test("the camera climbs stairs at a nearly even rate", function(t)
  local hero = hero_on_ground()
  for i = 1, 20 do block(4, 0.18 * i, 0.28, { 0, 0.09 * i, 1 + 0.28 * i }) end
  camera.follow(hero)
  local fastest = 0
  for _ = 1, 240 do
    local before = camera.position.y
    hero:move({ 0, 0, 1.4 })
    t:step()
    fastest = math.max(fastest, math.abs(camera.position.y - before) * 60)
  end
  t:equal(hero.position.y > 2, true)
  t:near(fastest / (1.4 * 0.18 / 0.28), 1, 0.3)
end)

sinew.test("a ragdoll that is thrown stays in the picture", function(t)
  local hero = hero_on_ground()
  camera.follow(hero, { distance = 4 })
  t:step(2)
  hero:ragdoll{}
  for _, limb in ipairs(hero:limbs()) do limb.velocity = { 7, 5, 0 } end
  for _ = 1, 240 do
    t:step()
    t:equal(in_picture((hero:joint("hips"))), true)
  end
  t:equal(hero:joint("hips").x > 6, true)
end)

sinew.test("dragging turns an orbit and the wheel zooms it", function(t)
  camera.orbit({ 1, 2, 3 }, { distance = 10, yaw = 0, pitch = 0, sensitivity = 0.01 })
  input.set("mouse_delta", 100, 0)
  t:step()
  t:near(camera.yaw, 0, 0)
  input.press("mouse:left")
  input.set("mouse_delta", 100, 0)
  t:step()
  t:near(camera.position, vec3(1 + 10 * math.sin(1), 2, 3 - 10 * math.cos(1)), 1e-4)
  input.set("wheel", 3)
  t:step()
  t:equal(camera.position:distance({ 1, 2, 3 }) < 8, true)
end)

sinew.test("first person looks from the eyes, and a captured mouse turns it", function(t)
  local hero = hero_on_ground()
  camera.first_person(hero, { sensitivity = 0.01 })
  input.capture_mouse(true)
  input.set("mouse_delta", 0, -50)
  t:step()
  t:near(camera.position, vec3(0, 1.68, 0), 0.05)
  t:near(camera.forward, vec3(0, math.sin(0.5), math.cos(0.5)), 1e-4)
end)

sinew.test("flight goes where it looks at its speed", function(t)
  camera.position = { 0, 5, 0 }
  camera.fly{ speed = 3, yaw = math.pi / 2, pitch = 0 }
  input.press("w")
  t:step(60)
  t:near(camera.position, vec3(3, 5, 0), 1e-3)
end)

sinew.test("drawing sees the view between two ticks and cannot move it", function(t)
  function sinew.update() camera.position = { sinew.tick(), 0, 10 } end
  t:step(3)
  function sinew.draw()
    t:near(camera.position.x, 1.25, 1e-6)
    t:fails(function() camera.fov = 1 end, "draw")
  end
  t:draw(0.25)
end)

sinew.test("a subject that is destroyed leaves the camera where it was", function(t)
  local ball = physics.body{ shape = physics.sphere(1), position = { 3, 4, 5 }, gravity_scale = 0 }
  camera.follow(ball)
  ball:destroy()
  t:step(30)
  t:near(camera.target, vec3(3, 4, 5), 1e-4)
  t:fails(function() camera.follow(ball) end, "destroyed")
  t:fails(function() camera.follow({ 0, 0, 0 }, { distanse = 3 }) end, 'did you mean "distance"')
  t:fails(function() camera.fov = 60 end, "radians")
end)

sinew.test("with its back to a wall, it rises smoothly over the head", function(t)
  local hero = hero_on_ground()
  block(10, 6, 0.2, { 0, 3, -2 })
  camera.follow(hero)
  local forward = camera.forward
  t:step()
  for _ = 1, 120 do
    local before = camera.position
    hero:move({ 0, 0, -1.4 })
    t:step()
    t:equal(camera.position:distance(hero:joint("head")) > 0.4, true)
    t:equal(camera.position:distance(before) < 0.1 and camera.position.z > -1.8, true)
  end
  t:near(camera.forward, forward, 1e-3)
end)

sinew.test("it comes down with a crouch, and stays under a tunnel's roof", function(t)
  local hero = hero_on_ground()
  camera.first_person(hero)
  local standing = camera.position.y
  hero.crouch = hero.height / 2
  t:step(60)
  t:near(camera.position.y, standing / 2, 0.01)
  block(10, 0.2, 10, { 0, 1.1, 0 })
  block(10, 6, 0.2, { 0, 3, -0.41 })
  camera.follow(hero)
  t:step(60)
  t:equal(camera.position.y < 0.85, true)
end)

sinew.test("a follow camera keeps a character in view through a long fall", function(t)
  for _, scale in ipairs{ 0.3, 1, 4 } do
    local hero = sinew.character{ model = require("sinew.mannequin"), scale = scale, position = { 0, 2000, 0 } }
    camera.follow(hero)
    for _ = 1, 400 do
      t:step()
      assert(in_picture(hero.position) and in_picture((hero:joint("head"))), "out of view")
    end
    hero:destroy()
  end
end)

sinew.test("a follow camera keeps a body in view at any speed, in any direction and through any lens", function(t)
  for round = 1, 24 do
    local way = vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):normalized()
    local body = physics.body{ type = "kinematic", shape = physics.sphere(0.5), velocity = way * 15 * round }
    camera.fov = 0.2 + math.random()
    camera.orthographic = round % 4 == 0 and 3 or nil
    camera.follow(body, { smoothing = round % 3 + 0.2 })
    for _ = 1, 30 do
      t:step()
      assert(in_picture(body.position), "out of view")
    end
    body:destroy()
  end
end)
