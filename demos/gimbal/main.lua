-- The same two rotations, joined by interpolating Euler angles and by slerp.
local physics, input, gfx, camera = sinew.physics, sinew.input, sinew.gfx, sinew.camera
local vec3, quat = sinew.vec3, sinew.quat

sinew.config{ title = "Gimbal lock" }

-- Yaw, pitch and roll, in degrees.
local TURNS = {
  { name = "Over the top", from = { 0, -60, 0 }, to = { 170, -65, 170 } }, -- edit me: try any angles
  { name = "Gimbal lock: yaw and roll cancel out", from = { 0, -90, 0 }, to = { 150, -90, 150 } },
  { name = "Across the seam at 180 degrees", from = { 150, 0, 0 }, to = { -150, -20, 0 } },
  { name = "All three angles at once", from = { -80, 40, -90 }, to = { 80, -50, 90 } },
}
local SECONDS, SAMPLES = 3, 48

local PLANE = physics.compound{
  { shape = physics.capsule(0.12, 1.7), rotation = quat.euler(0, math.pi / 2, 0) },
  { shape = physics.box(1.7, 0.04, 0.36), position = { 0, 0, 0.15 } },
  { shape = physics.box(0.65, 0.03, 0.2), position = { 0, 0, -0.7 } },
  { shape = physics.box(0.03, 0.36, 0.22), position = { 0, 0.22, -0.7 } },
}

local turn, started = 1, 0

---@param t number from 0 to 1
---@return number yaw, number pitch, number roll
local function angles_at(t)
  local from, to = vec3(table.unpack(TURNS[turn].from)), vec3(table.unpack(TURNS[turn].to))
  return (from:lerp(to, t) * math.rad(1)):unpack()
end

local function by_euler(t) return quat.euler(angles_at(t)) end
local function by_slerp(t) return by_euler(0):slerp(by_euler(1), t) end

local function progress() return 0.5 - 0.5 * math.cos((sinew.time() - started) * math.pi / SECONDS) end

local function new_plane(name, x, color)
  return physics.body{ name = name, type = "kinematic", shape = PLANE, position = { x, 2, 0 }, color = color }
end

local euler, slerp = new_plane("euler", -2, "#e8845a"), new_plane("slerp", 2, "#5aa9e8")
physics.body{ name = "ground", type = "static", shape = physics.box(60, 1, 60), position = { 0, -0.5, 0 } }

function sinew.load()
  camera.orbit({ 0, 2, 0 }, { distance = 6.5, yaw = math.pi, pitch = -0.35 })
end

function sinew.update()
  for i = 1, #TURNS do
    if input.pressed(tostring(i)) then turn, started = i, sinew.time() end
  end
  euler:move_to(euler.position, by_euler(progress()))
  slerp:move_to(slerp.position, by_slerp(progress()))
end

---@param point_at fun(t: number): sinew.Vec3
---@param style sinew.LineStyle
local function draw_curve(point_at, style)
  for i = 1, SAMPLES do gfx.line(point_at((i - 1) / SAMPLES), point_at(i / SAMPLES), style) end
end

-- A ring lies across the Z axis of its frame.
local function draw_ring(frame, radius, color)
  draw_curve(function(t)
    return euler.position + frame * vec3(math.cos(2 * math.pi * t), math.sin(2 * math.pi * t), 0) * radius
  end, { color = color, width = 4 })
end

---@param plane sinew.Body
---@param rotation_at fun(t: number): sinew.Quat
local function draw_path(plane, rotation_at, label)
  for _, tip in ipairs{ vec3(0, 0, 0.85), vec3(0.85, 0, 0.15) } do
    draw_curve(function(t) return plane.position + rotation_at(t) * tip end, { color = "#fff" })
  end
  local turned = 0
  for i = 1, SAMPLES do turned = turned + rotation_at((i - 1) / SAMPLES):angle_to(rotation_at(i / SAMPLES)) end
  local x, y = camera.to_screen(plane.position - vec3(0, 1.7, 0))
  local caption = ("%s: turns %.0f°"):format(label, math.deg(turned))
  if x and y then gfx.text(caption, x, y, { size = 26, align = "center" }) end
end

function sinew.draw()
  local yaw, pitch, roll = angles_at(progress())
  draw_ring(quat.euler(yaw, 0, 0), 1.45, "#4c4")
  draw_ring(quat.euler(yaw, pitch + math.pi / 2, 0), 1.3, "#e44")
  draw_ring(quat.euler(yaw, pitch, roll) * quat.euler(math.pi / 2, 0, 0), 1.15, "#46f")
  draw_path(euler, by_euler, "Euler angles")
  draw_path(slerp, by_slerp, "Slerp")
  gfx.text(TURNS[turn].name, 16, 16, { size = 28 })
  gfx.text("1 to 4 choose a turn. Drag to look around. The rings are yaw (green), pitch (red) and roll (blue)", 16, 56)
end
