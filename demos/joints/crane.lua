-- A crane that stands loose on the ground, and moves a three-tonne container to and fro on a 20 kg hook.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat

local Y = vec3(0, 1, 0)
local PAINT = "#f08a24"

local crane = {}

---@type sinew.Joint?
local cable

---Runs a motor until the joint's coordinate is at a goal. It starts and stops gently, so that the load hardly swings.
---@param joint sinew.Joint
---@param coordinate "angle"|"offset"
---@param goal number
---@param seconds number
local function drive(joint, coordinate, goal, seconds)
  local distance, start = goal - joint[coordinate], sinew.time()
  while sinew.time() < start + seconds do
    joint.motor.speed = distance / seconds * (1 - math.cos(2 * math.pi * (sinew.time() - start) / seconds))
    sinew.wait_ticks(1)
  end
  joint.motor.speed = 0
end

---@param place sinew.Vec3 The middle of its base, on the ground.
function crane.build(place)
  local foot, tip = place + vec3(0, 2, 0), place + vec3(-4, 10, -6)
  local base = physics.body{ shape = physics.box(5, 0.8, 5), position = place + Y * 0.4, mass = 30000,
    color = "#56606e" }
  local cab = physics.body{ shape = physics.box(2, 1.4, 2), position = place + Y * 1.5, mass = 500, color = PAINT }
  local boom = physics.body{ name = "boom", shape = physics.box(0.4, foot:distance(tip), 0.4), mass = 300,
    color = PAINT,
                             position = (foot + tip) / 2, rotation = quat.between(Y, (tip - foot):normalized()) }
  local below = vec3(tip.x, place.y, tip.z)
  local hook = physics.body{ shape = physics.sphere(0.2), position = below + Y * 1.9, mass = 20, color = "#30363f" }
  local load = physics.body{ name = "container", shape = physics.box(3, 1.6, 1.6), position = below + Y * 0.8,
    mass = 3000,
                             color = "#2e86ab", linear_damping = 0.2, angular_damping = 0.5 }

  local slew = physics.joint{ type = "hinge", a = cab, b = base, axis = Y, motor = { speed = 0, max_force = 2e5 } }
  physics.joint{ type = "hinge", a = boom, b = cab, anchor = foot, axis = Y:cross(tip - foot),
                 motor = { speed = 0, max_force = 1e6 } }
  local winch = physics.joint{ type = "distance", a = hook, b = boom, anchor_b = tip,
                               motor = { speed = 0, max_force = 5e4 } }
  physics.joint{ type = "ball", a = load, b = hook, anchor = hook.position }
  cable = winch

  sinew.task(function()
    while true do
      for _, angle in ipairs{ -1.2, 0 } do
        drive(winch, "offset", -4, 4)
        drive(slew, "angle", angle, 9)
        drive(winch, "offset", 0, 4)
        sinew.wait(1)
      end
    end
  end)
end

function crane.draw()
  if cable then sinew.gfx.line(cable.anchor, cable.anchor_b, { color = "#30363f" }) end
end

return crane
