-- What a collision does: restitution, friction, Newton's cradle, and bullets against a thin wall.
local physics, input, gfx, camera, vec3 = sinew.physics, sinew.input, sinew.gfx, sinew.camera, sinew.vec3

sinew.config{ title = "Impulses" }

local BULLET_SPEED = 300 -- metres a second: try 3000, and save
local DROP, SLOPE = 3, math.rad(25)

physics.body{ type = "static", shape = physics.box(400, 1, 400), position = { 0, -0.5, 0 } }

---@param text string
---@param point sinew.Vec3Like
local function label(text, point)
  local x, y = camera.to_screen(point)
  if x and y then gfx.text(text, x, y, { align = "center", size = 17, color = "#18212c", shadow = false }) end
end

-- Each scene builds itself, and returns a function that draws its notes.

local function restitution()
  for i = 0, 4 do
    physics.body{ name = "ball", shape = physics.sphere(0.3), restitution = i / 4,
                  position = { i * 1.4 - 2.8, DROP + 0.3, 0 } }
  end
  camera.orbit({ 0, 1.6, 0 }, { distance = 7, yaw = math.pi, pitch = -0.15 })
  return function()
    for i = 0, 4 do
      local x, height = i * 1.4 - 2.8, DROP * (i / 4) ^ 2 + 0.3
      gfx.line({ x - 0.5, height, 0 }, { x + 0.5, height, 0 }, { color = "#18212c" })
      label(tostring(i / 4), { x, 0, 0.7 })
    end
    return "Restitution e: a ball comes back to e² of the height that it fell from"
  end
end

local function friction()
  local tilt = sinew.quat.axis_angle({ 1, 0, 0 }, SLOPE)
  local ramp = physics.body{ type = "static", shape = physics.box(8, 0.2, 8), position = { 0, 1.55, 0 },
                             rotation = tilt, friction = 1, color = "#8fa3b8" }
  local boxes = {}
  for i = 1, 5 do -- a pair's friction is the root of the product, so against the ramp these have 0.1 to 0.5
    boxes[i] = physics.body{ name = "box", shape = physics.box(0.8, 0.4, 0.8), friction = (i / 10) ^ 2,
                             position = ramp:to_world({ i * 1.4 - 4.2, 0.3, -3 }), rotation = tilt }
  end
  camera.orbit({ 0, 1.5, 2 }, { distance = 11, yaw = math.pi + 0.4, pitch = -0.3 })
  return function()
    for i, box in ipairs(boxes) do label(tostring(i / 10), box.position + vec3(0, 0.9, 0)) end
    return ("Friction: a box holds on this slope from %.2f, its tangent"):format(math.tan(SLOPE))
  end
end

local function cradle()
  local balls = {}
  for i = 1, 5 do
    local x = (i - 3) * 0.66
    balls[i] = physics.body{ name = "bob", shape = physics.sphere(0.3), restitution = 1, friction = 0, lock = "2d",
                             position = i == 1 and { x - 1.5, 1.5, 0 } or { x, 1, 0 }, color = "#aebccd" }
    physics.joint{ type = "distance", a = balls[i], anchor_b = { x, 3.5, 0 } }
  end
  camera.orbit({ 0, 1.8, 0 }, { distance = 6, yaw = math.pi + 0.2, pitch = -0.1 })
  return function()
    gfx.shape(physics.box(3.4, 0.1, 0.1), { 0, 3.5, 0 }, nil, { color = "#3b4452" })
    for i, ball in ipairs(balls) do gfx.line(ball.position, { (i - 3) * 0.66, 3.5, 0 }, { color = "#3b4452" }) end
    return "Newton's cradle: equal masses swap their velocities"
  end
end

local function bullets()
  physics.body{ type = "static", shape = physics.box(0.01, 3, 4), position = { 2, 1.5, 0 }, color = "#5cc8ff90" }
  local shots = {}
  sinew.task(function()
    for i = 1, 200 do
      shots[i] = physics.body{ name = "bullet", shape = physics.sphere(0.06), color = "#e4572e", restitution = 0.01,
                               position = { -20, 0.5 + 2 * math.random(), 3 * math.random() - 1.5 },
                               velocity = { BULLET_SPEED, 0, 0 }, group = "bullets" }
      sinew.wait(0.1)
    end
  end)
  camera.orbit({ 1, 1.3, 0 }, { distance = 7, yaw = math.pi - 0.5, pitch = -0.2 })
  return function()
    local through = 0
    for _, shot in ipairs(shots) do
      if shot.position.x > 2 then through = through + 1 end
    end
    return ("Bullets at %g m/s against 1 cm of wall: %d of %d are behind it"):format(BULLET_SPEED, through, #shots)
  end
end

local SCENES = { restitution, friction, cradle, bullets }
local scene = sinew.scope()
---@type fun(): string
local draw_notes

---@param number integer
local function start(number)
  scene:destroy()
  scene = sinew.scope()
  scene:run(function() draw_notes = SCENES[number]() end)
end

function sinew.load(args)
  start(SCENES[tonumber(args[1])] and tonumber(args[1]) --[[@as integer]] or 1)
end

function sinew.update()
  for number = 1, #SCENES do
    if input.pressed(tostring(number)) then start(number) end
  end
  if input.pressed("escape") then sinew.quit() end
end

function sinew.draw()
  gfx.text(draw_notes(), 16, 16, { size = 24 })
  gfx.text("1 restitution   2 friction   3 cradle   4 bullets\nDrag turns, F4 shows contacts, F11 slows time",
    16, 50, { size = 16 })
end
