-- Small, thin and heavy things, which get more substeps; and rolling resistance, a conveyor and impacts.
local checkpoints = require("checkpoints")
local physics, quat, saw = sinew.physics, sinew.quat, checkpoints.saw

local function yaw(angle) return quat.axis_angle({ 0, 1, 0 }, angle) end

physics.body{ type = "static", shape = physics.box(20, 1, 20), position = { 0, -0.5, 0 }, rolling_resistance = 0.05 }
physics.body{ type = "static", shape = physics.box(2, 0.2, 1), position = { 0, 0.1, 3 },
              surface_velocity = { 1, 0, 0 } }

for i = 1, 12 do
  physics.body{ shape = physics.box(0.063, 0.0005, 0.088), position = { 0, 0.002 * i, 0 }, rotation = yaw(i / 9) }
    :on("sleep", function() saw("sleep") end)
  physics.body{ shape = physics.cylinder(0.012, 0.002), position = { 1 + i / 900, 0.003 * i, 0 } }
  physics.body{ shape = physics.box(0.004, 0.004, 0.2), position = { 2, 0.01 * i, i / 300 }, rotation = yaw(i) }
end

local tray = physics.body{ shape = physics.box(0.6, 0.1, 0.6), position = { -2, 0.1, 0 }, mass = 50 }
physics.joint{ type = "hinge", a = tray, anchor = { -2, 0.1, 0 }, axis = { 0, 1, 0 } }
physics.body{ shape = physics.box(0.5, 0.5, 0.5), position = { -2, 0.4, 0 }, mass = 1 }
physics.body{ shape = physics.box(0.5, 0.5, 0.5), position = { -1.95, 0.95, 0 }, mass = 100 }
physics.body{ shape = physics.sphere(0.2), position = { 0, 1, 3 }, mass_offset = { 0.05, 0, 0 } }
  :on("impact", function(_, _, contact) saw("impact", contact.speed, contact.impulse) end)

checkpoints.run(120, { "sleep", "impact" }, function() end)
