-- Drive a car over a bridge, past a windmill, a piston and a crane, and through a fence that breaks.
local crane = require("crane")
local physics, input, gfx, vec3, quat = sinew.physics, sinew.input, sinew.gfx, sinew.vec3, sinew.quat

sinew.config{ title = "Joints" }

local WHEEL_SPEED = 30 -- radians a second: try 60, and save
local WHEEL_TORQUE, STEERING_ANGLE, STEERING_SPEED = 600, 0.5, 2.5
local X, Y, Z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)

input.bind{ drive = { "wasd", "arrows", "pad:left_stick" }, brake = { "space", "pad:a" }, reset = { "r", "pad:y" } }

physics.body{ type = "static", shape = physics.box(400, 1, 400), position = { 0, -0.5, 0 }, friction = 1 }
for side = -1, 1, 2 do
  physics.body{ type = "static", shape = physics.prism({ { 0, 0 }, { 9, 0 }, { 1.5, 1.5 }, { 0, 1.5 } }, 5),
                position = { 0, 0, 20 + side * 6 }, rotation = quat.axis_angle(Y, -side * math.pi / 2),
                color = "#8fa3b8", friction = 1 }
end

local level = sinew.scope()
---@type sinew.Body
local car
---@type sinew.Joint[]
local wheels = {} -- the front two first
local broken = 0

local function build_bridge()
  local previous
  for i = 0, 11 do
    local plank = physics.body{ name = "plank", shape = physics.box(4.5, 0.15, 0.92), mass = 120, friction = 1,
                                position = { 0, 1.42, 14.5 + i }, color = "#c9955c" }
    physics.joint{ type = "hinge", a = plank, b = previous, anchor = { 0, 1.42, 14 + i }, axis = X }
    previous = plank
  end
  physics.joint{ type = "hinge", a = previous, anchor = { 0, 1.42, 26 }, axis = X }
end

local function build_machines()
  local blade = physics.box(5, 0.5, 0.15)
  physics.body{ type = "static", shape = physics.cylinder(0.2, 3.2), position = { 6.5, 1.6, 10.4 } }
  local sails = physics.body{ name = "sails", position = { 6.5, 3, 10 }, color = "#e4572e", mass = 60,
    shape = physics.compound{ { shape = blade }, { shape = blade, rotation = quat.axis_angle(Z, math.pi / 2) } } }
  physics.joint{ type = "hinge", a = sails, axis = Z, motor = { speed = 1.5, max_force = 2000 } }

  local lift = physics.body{ shape = physics.box(2.5, 0.2, 2.5), position = { -6.5, 0.15, 10 }, color = "#17bebb" }
  local piston = physics.joint{ type = "slider", a = lift, axis = Y, limits = { 0, 2.5 },
                                motor = { speed = 1, max_force = 40000 } }
  sinew.task(function()
    while true do
      sinew.wait(3)
      piston.motor.speed = -piston.motor.speed
    end
  end)
  for i = 1, 3 do
    physics.body{ shape = physics.box(0.7, 0.7, 0.7), mass = 10, position = { -6.5, i * 0.7 - 0.1, 10 } }
  end
end

local function build_fence()
  for x = -4, 4, 0.8 do
    local board = physics.body{ shape = physics.box(0.6, 2, 0.1), mass = 8, position = { x, 1.05, 46 },
                                color = "#f4f1e8" }
    local nail = physics.joint{ name = "nail", type = "fixed", a = board, anchor = { x, 0.05, 46 }, break_force = 3000 }
    nail:on("break", function() broken = broken + 1 end)
  end
end

local function build_crane() crane.build(vec3(13, 0, 24)) end

local function build_car()
  car = physics.body{ name = "car", mass = 1000, mass_offset = { 0, -0.3, 0 }, position = { 0, 0.75, -4 },
    color = "#ffc914", shape = physics.compound{ { shape = physics.box(1.5, 0.45, 3.2) },
                                                 { shape = physics.box(1.3, 0.45, 1.4),
                                                 position = { 0, 0.45, -0.3 } } } }
  for i, place in ipairs{ { -0.92, 1.1 }, { 0.92, 1.1 }, { -0.92, -1.1 }, { 0.92, -1.1 } } do
    local tyre = physics.body{ shape = physics.cylinder(0.42, 0.3), mass = 20, friction = 1.1, color = "#30363f",
      position = { place[1], 0.42, place[2] - 4 }, rotation = quat.axis_angle(Z, math.pi / 2) }
    wheels[i] = physics.joint{ type = "wheel", a = tyre, b = car, axis = X, up = Y, limits = { -0.15, 0.25 },
      spring = { stiffness = 30000, damping = 0.6 }, motor = { speed = 0, max_force = WHEEL_TORQUE } }
  end
  sinew.camera.follow(car, { distance = 8, height = 1.5, yaw = 0 })
end

---The faster the car goes, the sooner the camera swings behind it. A parked car can be looked at from any side.
---@param dt number
local function swing_camera(dt)
  local heading = car.rotation * Z
  local lag = (math.atan(heading.x, heading.z) - sinew.camera.yaw + math.pi) % (2 * math.pi) - math.pi
  sinew.camera.yaw = sinew.camera.yaw + lag * dt * math.min(0.5 * car.velocity:length(), 3)
end

function sinew.load()
  level:destroy()
  level, wheels, broken = sinew.scope(), {}, 0
  for _, build in ipairs{ build_bridge, build_machines, build_crane, build_fence, build_car } do level:run(build) end
end

function sinew.update(dt)
  local right, forward = input.vector("drive")
  local braking = input.down("brake")
  for _, wheel in ipairs(wheels) do
    wheel.motor = { speed = braking and 0 or forward * WHEEL_SPEED,
                    max_force = (braking and 3 or forward == 0 and 0.1 or 1) * WHEEL_TORQUE }
  end
  local steer, most = wheels[1].steer or 0, STEERING_SPEED * dt
  steer = steer + math.max(-most, math.min(-right * STEERING_ANGLE - steer, most))
  wheels[1].steer, wheels[2].steer = steer, steer
  swing_camera(dt)
  if input.pressed("reset") then sinew.load({}) end
  if input.pressed("escape") then sinew.quit() end
end

function sinew.draw()
  crane.draw()
  gfx.text(("%.0f km/h    %d boards broken"):format(car.velocity:length() * 3.6, broken), 16, 16, { size = 24 })
  gfx.text("WASD drives, Space brakes, R starts again, F5 shows the joints", 16, 50, { size = 16 })
end
