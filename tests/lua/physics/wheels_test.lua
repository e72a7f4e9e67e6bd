local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")
local G = s.G

local RADIUS, WHEELBASE, STIFFNESS, MASS = 0.35, 2.8, 30000, 1200

local function place_car(at, wheel_mass, friction)
  local car = { wheels = {}, chassis = physics.body{ shape = physics.box(1.6, 0.4, 4), mass = MASS,
    position = at + vec3(0, 0.7, 0) } }
  for z = 1, -1, -2 do
    for x = -1, 1, 2 do
      local tyre = physics.body{ shape = physics.cylinder(RADIUS, 0.25), mass = wheel_mass, friction = friction or 1,
        position = at + vec3(x * 0.9, RADIUS, z * WHEELBASE / 2),
        rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2) }
      car.wheels[#car.wheels + 1] = physics.joint{ type = "wheel", a = tyre, b = car.chassis, axis = { 1, 0, 0 },
        up = { 0, 1, 0 }, spring = { stiffness = STIFFNESS, damping = 0.5 }, limits = { -0.2, 0.2 },
        motor = { speed = 0, max_force = 0 } }
    end
  end
  function car.drive(speed, torque)
    for _, wheel in ipairs(car.wheels) do wheel.motor = { speed = speed / RADIUS, max_force = torque } end
  end
  return car
end

local function make_car(wheel_mass, friction)
  s.ground{ shape = physics.box(1000, 1, 1000), friction = friction or 1 }
  return place_car(vec3(), wheel_mass, friction)
end

for _, wheel_mass in ipairs{ 2, 20 } do
  local total = MASS + 4 * wheel_mass
  local function test(name, run) sinew.test(("on %d kg wheels, %s"):format(wheel_mass, name), run) end

  test("a car sinks on its springs by Hooke's law, overshoots by its damping, and sleeps", function(t)
    local car, rest = make_car(wheel_mass), MASS * G / 4 / STIFFNESS
    t:near(s.peak(t, 180, function() return car.wheels[1].offset end), rest * (1 + math.exp(-math.pi / 3 ^ 0.5)), 0.003)
    t:near(car.wheels[1].offset, rest, 0.002)
    t:near(car.wheels[1].a.position.y, RADIUS, 0.001)
    t:equal(car.chassis.awake, false)
  end)

  test("a car speeds up by its torque, and skids to a stop by its friction", function(t)
    local car = make_car(wheel_mass, 0.8)
    t:step(60)
    car.drive(100, 400)
    t:step(300)
    local speed = 5 * 4 * 400 / RADIUS / (total + 2 * wheel_mass)
    t:near(car.chassis.velocity, { 0, 0, speed }, 0.01 * speed)
    t:near(car.wheels[1].speed * RADIUS, speed, 0.01 * speed)
    t:near(car.wheels[1].angle * RADIUS, car.chassis.position.z, 0.2)
    local start = car.chassis.position.z
    car.drive(0, 1e5)
    t:step(240)
    t:near(car.chassis.position.z - start, speed ^ 2 / (2 * 0.8 * G), 0.5)
  end)

  test("a car turns in the circle that it steers, and its wheels do not lean", function(t)
    local car, radius = make_car(wheel_mass), 15
    for i = 1, 2 do car.wheels[i].steer = math.atan(WHEELBASE / (radius - (i * 2 - 3) * 0.9)) end
    for i = 3, 4 do car.wheels[i].motor = { speed = 7 * (1 - (i * 2 - 7) * 0.9 / radius) / RADIUS, max_force = 500 } end
    s.at_most(t, s.peak(t, 400, function()
      return math.abs((car.wheels[1].a.rotation * vec3(0, 1, 0)):dot(car.wheels[1].up))
    end), math.rad(0.1))
    t:near(car.chassis.angular_velocity.y, 7 / radius, 0.015)
  end)

  test("a car holds its line at 60 m/s", function(t)
    local car = make_car(wheel_mass)
    car.drive(60, 800)
    t:step(600)
    t:near(car.chassis.velocity, { 0, 0, 60 }, 0.5)
  end)

  test("a braked car stays on a slope, and one that is dropped on its bump stops stays on the ground", function(t)
    local car = make_car(wheel_mass)
    car.drive(0, 3000)
    t:step(60)
    car.chassis.velocity = { 0, -10, 0 }
    s.at_most(t, s.peak(t, 120, function()
      return math.max(car.wheels[1].offset - 0.2, RADIUS - car.wheels[1].a.position.y)
    end), 0.005)
    physics.configure{ gravity = { 0, -G * math.cos(0.4), G * math.sin(0.4) } }
    car.chassis.can_sleep = false
    t:step(180)
    local start = car.chassis.position
    t:step(300)
    t:near(car.chassis.position, start, 0.001)
  end)
end

sinew.test("of cars that are solved together, each falls, skids or drives by its own contacts", function(t)
  s.ground{ shape = physics.box(1000, 1, 1000), friction = 0.8 }
  local cars = {}
  for i = 1, 11 do cars[i] = place_car(vec3(5 * i, i % 3 == 0 and 100 or 0, 0), 20, 0.8) end
  t:step(60)
  for i, car in ipairs(cars) do
    if i % 3 == 1 then car.drive(100, 40 * i) end
    if i % 3 == 2 then
      car.drive(0, 1e5)
      car.chassis.velocity = { 0, 0, 30 }
      for _, wheel in ipairs(car.wheels) do wheel.a.velocity = { 0, 0, 30 } end
    end
  end
  t:step(120)
  for i, car in ipairs(cars) do
    local expected = ({ vec3(0, -3 * G, 0), vec3(0, 0, 2 * 4 * 40 * i / RADIUS / (MASS + 6 * 20)),
      vec3(0, 0, 30 - 2 * 0.8 * G) })[i % 3 + 1]
    t:near(car.chassis.velocity, expected, 0.02 * expected:length(), "car " .. i)
  end
end)

sinew.test("a wheel with no spring and no limits does not slide, and bad options are refused", function(t)
  local wheel = physics.joint{ type = "wheel", a = s.ball({ 0, 0, 0 }), steer = 0.5, up = { 0, 1, 0 } }
  t:step(30)
  t:near(wheel.a.position, { 0, 0, 0 }, 1e-4)
  t:near(wheel.axis, { math.cos(0.5), 0, -math.sin(0.5) }, 1e-4)
  t:near(wheel.a.rotation * vec3(1, 0, 0), wheel.axis, 1e-3)
  t:fails(function() physics.joint{ type = "wheel", a = wheel.a, axis = { 0, 1, 0 } } end, "along its axis")
  t:fails(function() physics.joint{ type = "hinge", a = wheel.a, steer = 1 } end, 'takes no "steer"')
  t:fails(function() wheel.steer = 30 end, "steer")
end)
