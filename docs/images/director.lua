-- Plays the playground for the pictures in this folder.
local input, camera, wait, vec3 = sinew.input, sinew.camera, sinew.wait, sinew.vec3

---Pushes the stick towards a direction of the world.
local function head(x, z)
  local direction = vec3(x, 0, z)
  input.set("move", direction:dot(camera.on_ground(1, 0)), direction:dot(camera.on_ground(0, 1)))
end

local shots = {}

---Throws a ball at the hero's chest from +Z, to arrive in 0.4 s.
local function throw_at(hero, radius, mass, speed)
  sinew.physics.body{ shape = sinew.physics.sphere(radius), mass = mass, color = "#e85a4f", restitution = 0.4,
                      position = hero:joint("chest") + vec3(0, 0, 0.4 * speed), velocity = { 0, 2, -speed } }
end

function shots.film(hero)
  camera.follow(nil)
  camera.position, camera.target, camera.fov = vec3(5.9, 1.5, -2.7), vec3(0, 0.8, -3.3), 0.62
  hero.position = vec3(0, 0, -0.5)
  wait(0.2)
  throw_at(hero, 0.2, 12, 11)
  wait(0.6)
  repeat wait(0.1) until hero.stance == "steady"
  throw_at(hero, 0.35, 40, 11)
  repeat wait(0.1) until hero.state == "get_up"
  repeat wait(0.1) until hero.state == "move"
  wait(0.3)
end

function shots.playground(hero)
  camera.follow(nil)
  camera.position, camera.target, camera.fov = vec3(3.9, 1.15, -0.3), vec3(-0.2, 1, -3.9), 0.7
  for _, height in ipairs{ 0.6, 1.2 } do
    sinew.physics.body{ shape = sinew.physics.sphere(0.3), mass = 40, color = "#e85a4f",
                        position = { 2 * height - 1.8, height, -13 }, velocity = { 0, 3.5, 10 } }
  end
  hero.position, hero.yaw = vec3(-0.4, 0, -5), 0.4
  wait(0.2)
  head(0.32, 0.95)
  wait(0.68)
end

function shots.overlays(hero)
  camera.follow(hero, { distance = 3.6, side = 0.9, height = 1, yaw = math.pi + 0.25 })
  for _, overlay in ipairs{ "motion", "states", "ik", "contacts", "timeline" } do sinew.debug.show(overlay) end
  head(-0.45, 0)
  wait(2.05)
end

return function(shot)
  local load = sinew.load
  sinew.draw = function() end
  function sinew.load(args)
    load(args)
    sinew.task(function()
      shots[shot](sinew.characters()[1])
      sinew.quit()
    end)
  end
end
