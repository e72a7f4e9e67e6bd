-- Every shape on every kind of ground, with sensors, bullets, sleep and queries.
local checkpoints = require("checkpoints")
local physics, quat, saw = sinew.physics, sinew.quat, checkpoints.saw

local box = physics.box(0.6, 0.5, 0.4)
local shapes = {
  physics.sphere(0.3), box, physics.capsule(0.2, 0.9), physics.cylinder(0.3, 0.5),
  physics.hull{ { -0.4, 0, -0.3 }, { 0.4, 0, -0.3 }, { 0.3, 0, 0.4 }, { -0.3, 0, 0.3 }, { 0, 0.5, 0 }, { 0, -0.2, 0 } },
  physics.compound{ { shape = box }, { shape = physics.sphere(0.2), position = { 0.4, 0.2, 0 } } },
  physics.prism({ { 0, 0 }, { 0.6, 0 }, { 0.6, 0.2 }, { 0.2, 0.2 }, { 0.2, 0.6 }, { 0, 0.6 } }, 0.3),
}

local heights = {}
for z = 1, 11 do
  heights[z] = {}
  for x = 1, 11 do heights[z][x] = ((x - 6) ^ 2 + (z - 6) ^ 2) / 25 + (x * z % 3) / 20 end
end
local funnel = physics.mesh({ { 0, 0, 0 }, { -5, 1, -5 }, { -5, 1, 5 }, { 5, 1, 5 }, { 5, 1, -5 } },
                            { { 1, 2, 3 }, { 1, 3, 4 }, { 1, 4, 5 }, { 1, 5, 2 } })
physics.body{ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 } }
physics.body{ type = "static", shape = physics.heightfield{ heights = heights }, position = { 15, 0.2, 0 } }
physics.body{ type = "static", shape = funnel, position = { 30, 0.2, 0 } }

for ground = 0, 2 do
  for index = 1, 3 * #shapes do
    local body = physics.body{
      shape = shapes[index % #shapes + 1],
      position = { ground * 15 + index % 2 * 0.5, 1 + index * 0.7, index % 3 * 0.3 },
      rotation = quat.euler(index, ground, index / 2), friction = 0.2 + index % 4 * 0.2, restitution = index % 3 * 0.25,
      angular_damping = index % 2, linear_damping = index % 5 * 0.05, density = 300 * (1 + index % 4) }
    body:on("contact", function(_, _, contact) saw("contact", contact.impulse, contact.speed) end)
    body:on("separate", function() saw("separate") end)
  end
end

local top
for level = 1, 5 do top = physics.body{ shape = box, position = { -10, level * 0.5 - 0.25, 0 } } end
top:on("sleep", function() saw("sleep") end)
top:on("wake", function() saw("wake") end)

local sensor = physics.body{ type = "static", sensor = true, shape = physics.box(3, 1, 3), position = { 0, 4, 0 } }
sensor:on("enter", function() saw("enter") end)
sensor:on("exit", function() saw("exit") end)

local lift = physics.body{ type = "kinematic", shape = physics.box(3, 0.2, 3), position = { -20, 1, 0 } }
lift:on("filter", function(_, other) saw("filter") return other.name ~= "ghost" end)
physics.body{ shape = box, position = { -20, 1.5, 0 }, lock = "2d" }
physics.body{ shape = box, position = { -20, 2, 1 }, name = "ghost", gravity_scale = 0.5 }
local spinner = physics.body{ shape = box, position = { -30, 5, 0 }, gravity_scale = 0,
                              angular_velocity = { 0.1, 9, 0 } }

local function shoot(bullet, height)
  physics.body{ shape = physics.sphere(0.05), mass = 0.2, bullet = bullet, position = { -10, height, 9 },
                velocity = { 0, height < 1 and -90 or 0, -200 } }
    :on("contact", function() saw(bullet and "bullet" or "fast body") end)
end

local function query(x)
  local ray = physics.raycast({ x, 9, 0.2 }, { 0.01, -1, 0 }, 20)
  local cast = physics.shapecast(shapes[3], { x, 30, 0.2 }, nil, { 0, -1, 0.01 }, 40)
  if ray and cast then saw("queries", ray.distance, cast.distance, #physics.overlap(box, ray.point)) end
end

checkpoints.run(300, { "contact", "separate", "sleep", "wake", "enter", "exit", "filter", "bullet", "fast body",
                       "queries" }, function(tick)
  lift:move_to({ -20 + math.sin(tick / 40), 1 + tick / 300, 0 }, quat.axis_angle({ 0, 0, 1 }, tick / 2000))
  spinner:apply_torque{ 1, 0, 0 }
  spinner:apply_force({ 0, 0, 2 }, { -30, 5.1, 0 })
  if tick == 200 then shoot(true, 2.25) end
  if tick == 220 then shoot(false, 0.9) end
  query(tick % 3 * 15)
end)
