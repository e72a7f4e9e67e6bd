-- Pyramids, dominoes, a wrecking ball and thousands of bodies.
local physics, input, gfx, camera, vec3 = sinew.physics, sinew.input, sinew.gfx, sinew.camera, sinew.vec3

sinew.config{ title = "Stacks" }

local SHOT_MASS = 200 -- try 5000, and save

physics.body{ type = "static", shape = physics.box(400, 1, 400), position = { 0, -0.5, 0 } }

---A colour along a gradient from teal to amber.
---@param share number from 0 to 1
---@return sinew.Color
local function shade(share)
  return { 0.2 + 0.78 * share, 0.62 + 0.1 * math.sin(share * math.pi), 0.72 - 0.47 * share }
end

local function pyramids()
  local block, rows = physics.box(0.6, 0.6, 0.6), 16
  for z = -4, 4, 4 do
    for row = 1, rows do
      for column = 0, rows - row do
        physics.body{ shape = block, density = 200, color = shade(row / rows),
                      position = { (column - (rows - row) / 2) * 0.63, row * 0.6 - 0.3, z } }
      end
    end
  end
  camera.orbit({ 0, 3.5, 0 }, { distance = 18, yaw = 2.6, pitch = -0.2 })
end

local function dominoes()
  local tile, count, angle = physics.box(0.5, 1, 0.12), 220, 0
  for i = 1, count do
    local radius = 7.5 - 0.2 * angle
    local body = physics.body{ name = "domino", shape = tile, friction = 0.4, color = shade(i / count),
                               position = { radius * math.cos(angle), 0.5, radius * math.sin(angle) },
                               rotation = sinew.quat.axis_angle({ 0, 1, 0 }, -angle) }
    if i == 1 then body:apply_impulse({ 0, 0, 0.5 * body.mass }, body:to_world({ 0, 0.5, 0 })) end
    angle = angle + 0.55 / radius
  end
  camera.orbit({ 0, 0, 0 }, { distance = 15, yaw = 3.7, pitch = -0.6 })
end

---@type sinew.Joint?
local rope

local function wrecking_ball()
  local brick = physics.box(0.5, 0.4, 1)
  for x = 0, 2, 2 do
    for row = 0, 13 do
      for column = 0, 9 - row % 2 do
        physics.body{ name = "brick", shape = brick, density = 300, color = shade(0.7 + 0.3 * math.random()),
                      position = { x, row * 0.4 + 0.2, (column - 4.5 + row % 2 / 2) * 1.02 } }
      end
    end
  end
  local ball = physics.body{ shape = physics.sphere(1), mass = 6000, color = "#3b4452", position = { -10, 10, 0 } }
  rope = physics.joint{ type = "distance", a = ball, anchor_b = { -1, 11, 0 } }
  camera.orbit({ 0, 4, 0 }, { distance = 16, yaw = 3.8, pitch = -0.2 })
end

local function downpour()
  local shapes = { physics.box(0.5, 0.5, 0.5), physics.box(0.7, 0.3, 0.4), physics.capsule(0.2, 0.8) }
  sinew.task(function()
    for wave = 1, 30 do
      for i = 0, 99 do
        physics.body{ shape = shapes[i % 3 + 1], color = shade(wave / 30), velocity = { 0, -6, 0 },
                      position = { i % 10 - 4.5, 14, i // 10 - 4.5 },
                      rotation = sinew.quat.euler(math.random() * 6, math.random() * 6, 0) }
      end
      sinew.wait(0.2)
    end
  end)
  camera.orbit({ 0, 3, 0 }, { distance = 22, yaw = 2.6, pitch = -0.3 })
end

local SCENES = { pyramids, dominoes, wrecking_ball, downpour }
local scene = sinew.scope()

---@param number integer
local function start(number)
  scene:destroy()
  scene = sinew.scope()
  scene:run(SCENES[number])
end

local function shoot()
  local origin, direction = camera.position, camera.forward
  physics.body{ name = "shot", shape = physics.sphere(0.5), mass = SHOT_MASS, color = "#3b4452",
                position = origin + direction * 2, velocity = direction * 35 + vec3(0, 2, 0) }
end

function sinew.load(args)
  start(SCENES[tonumber(args[1])] and tonumber(args[1]) --[[@as integer]] or 1)
end

function sinew.update()
  for number = 1, #SCENES do
    if input.pressed(tostring(number)) then start(number) end
  end
  if input.pressed("space") then scene:run(shoot) end
  if input.pressed("escape") then sinew.quit() end
end

function sinew.draw()
  if rope and rope.alive then gfx.line(rope.a.position, rope.anchor_b, { color = "#3b4452", width = 3 }) end
  local stats = sinew.stats()
  gfx.text(("%d bodies, %d awake, %.1f ms"):format(stats.bodies, stats.awake, stats.physics_ms), 16, 16, { size = 24 })
  gfx.text("1 pyramids   2 dominoes   3 wrecking ball   4 three thousand bodies\n"
    .. "Space shoots, drag turns, the wheel zooms, F1 lists the tools", 16, 50, { size = 16 })
end
