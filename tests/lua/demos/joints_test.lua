local DEMO = "../../../demos/joints"

local function find(name)
  for _, body in ipairs(sinew.physics.bodies()) do
    if body.name == name then return body end
  end
end

sinew.test("the car crosses the bridge and breaks the fence, and R brings it back", function(t)
  t:load(DEMO)
  local car, lowest = find("car"), math.huge
  sinew.input.press("w")
  for _ = 1, 600 do
    t:step()
    if math.abs(car.position.z - 20) < 4 then lowest = math.min(lowest, car.position.y) end
  end
  t:equal(lowest > 1.2 and lowest < 3, true, "on the bridge")
  t:equal(car.position.z > 50, true, "past the fence")
  t:near(find("sails").angular_velocity.z, 1.5, 0.01)
  t:draw()
  sinew.input.press("r")
  t:step()
  t:near(find("car").position.z, -4, 0.01)
end)

sinew.test("steering right turns the car to its right, on its wheels", function(t)
  t:load(DEMO)
  sinew.input.set("drive", 0.7, 0.4)
  t:step(120)
  local car = find("car")
  t:equal((car.rotation * sinew.vec3(0, 0, 1)).x < -0.5, true)
  t:near((car.rotation * sinew.vec3(0, 1, 0)).y, 1, 0.05)
end)

sinew.test("the camera swings behind the car as it turns", function(t)
  t:load(DEMO)
  sinew.input.set("drive", 0.7, 0.4)
  t:step(90)
  sinew.input.set("drive", 0, 0.4)
  t:step(120)
  local heading = find("car").rotation * sinew.vec3(0, 0, 1)
  t:equal(heading.x < -0.5, true)
  t:near(sinew.camera.yaw, math.atan(heading.x, heading.z), 0.05)
end)

sinew.test("the crane winches the container up by 4 m, and its boom does not give", function(t)
  t:load(DEMO)
  local boom, container = find("boom"), find("container")
  local boom_at, container_at = boom.position, container.position
  t:step(240)
  t:near(container.position, container_at + sinew.vec3(0, 4, 0), 0.02)
  t:near(boom.position, boom_at, 0.01)
end)
