-- Drive a car over a bridge, past a windmill and a piston, and through a fence that breaks.
local physics, input, gfx, vec3, quat = sinew.physics, sinew.input, sinew.gfx, sinew.vec3, sinew.quat

sinew.config{ title = "Joints" }

local WHEEL_SPEED = 25 -- radians a second: try 60, and save
local WHEEL_TORQUE, STEERING_ANGLE = 350, 0.5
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
---@type sinew.Joint[], sinew.Joint[]
local axles, steering = {}, {}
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

---Each wheel hangs on a sprung slider, turns on a hinge about Y, and rolls on a hinge with a motor.
---@param position sinew.Vec3
---@param steers boolean
local function build_wheel(position, steers)
  local function small_part()
    return physics.body{ shape = physics.sphere(0.25), mass = 40, position = position, group = "car", visible = false }
  end
  local hub = small_part()
  physics.joint{ type = "slider", a = hub, b = car, axis = Y, limits = { -0.15, 0.2 },
                 spring = { hertz = 5, damping = 1.5, target = -0.05 } }
  if steers then
    local strut = hub
    hub = small_part()
    steering[#steering + 1] = physics.joint{ type = "hinge", a = hub, b = strut, axis = Y,
      limits = { -STEERING_ANGLE, STEERING_ANGLE }, motor = { speed = 0, max_force = 3000 } }
  end
  local wheel = physics.body{ shape = physics.cylinder(0.42, 0.3), mass = 30, friction = 1.3, color = "#30363f",
                              position = position, rotation = quat.axis_angle(Z, math.pi / 2), group = "car" }
  axles[#axles + 1] = physics.joint{ type = "hinge", a = wheel, b = hub, axis = X,
                                     motor = { speed = 0, max_force = WHEEL_TORQUE } }
end

local function build_car()
  car = physics.body{ name = "car", mass = 400, position = { 0, 0.7, -4 }, color = "#ffc914", group = "car",
    shape = physics.compound{ { shape = physics.box(1.5, 0.45, 3.2) },
                              { shape = physics.box(1.3, 0.45, 1.4), position = { 0, 0.45, -0.3 } } } }
  for side = -1, 1, 2 do
    build_wheel(vec3(side * 0.92, 0.42, -2.9), true)
    build_wheel(vec3(side * 0.92, 0.42, -5.1), false)
  end
  sinew.camera.follow(car, { distance = 8, height = 1.5, yaw = 0 })
end

function sinew.load()
  level:destroy()
  level, axles, steering, broken = sinew.scope(), {}, {}, 0
  for _, build in ipairs{ build_bridge, build_machines, build_fence, build_car } do level:run(build) end
end

function sinew.update(dt)
  local right, forward = input.vector("drive")
  local braking = input.down("brake")
  for _, axle in ipairs(axles) do
    axle.motor = { speed = braking and 0 or forward * WHEEL_SPEED,
                   max_force = (braking and 3 or forward == 0 and 0.1 or 1) * WHEEL_TORQUE }
  end
  for _, hinge in ipairs(steering) do hinge.motor.speed = 8 * (-right * STEERING_ANGLE - hinge.angle) end

  local heading = car.rotation * Z
  local lag = (math.atan(heading.x, heading.z) - sinew.camera.yaw + math.pi) % (2 * math.pi) - math.pi
  if forward > 0 then sinew.camera.yaw = sinew.camera.yaw + 2 * dt * lag end
  if input.pressed("reset") then sinew.load({}) end
  if input.pressed("escape") then sinew.quit() end
end

function sinew.draw()
  gfx.text(("%.0f km/h    %d boards broken"):format(car.velocity:length() * 3.6, broken), 16, 16, { size = 24 })
  gfx.text("WASD drives, Space brakes, R starts again, F5 shows the joints", 16, 50, { size = 16 })
end
