-- `sinew view MODEL`: shows a model with its clips, skeleton and ragdoll.
local physics, input, gfx, vec3 = sinew.physics, sinew.input, sinew.gfx, sinew.vec3

sinew.config{ title = "Sinew viewer" }

local LISTED_CLIPS = 15
local KEYS = "Drag: turn    Wheel: zoom    ↑ ↓: clip    Space: hold    S: skeleton    R: ragdoll shapes    "
  .. "D: drop    Enter: reset"
local DAY, NIGHT = { sun_strength = 1, ambient = 1 }, { sun_strength = 0, ambient = 0.2 }
local FAINT = 0.03 -- lights that are all below this would leave the model in the dark
local DIM = { size = 15, color = "#e6edf3" }

---@type sinew.Model
local model
---@type sinew.Character? nil for a model without joints
local character
---@type sinew.Body? a model without joints, once it has been dropped
local prop
local stage, lamps = sinew.scope(), sinew.scope()
local has_lights, is_lit = false, false
local name, scale, lift = "", 1, 0
local clip, frozen, skeleton, shapes = 1, false, false, false

input.bind{ next = { "down", "right" }, previous = { "up", "left" } }

physics.body{ type = "static", shape = physics.box(2000, 1, 2000), position = { 0, -0.5, 0 } }

local function play_clip()
  if character and model.clips[clip] then character:play(model.clips[clip], { fade = 0.15 }) end
end

-- A file that brings its own lights is shown by them alone, as a level is.
local function show_lights()
  lamps:destroy()
  lamps = sinew.scope()
  local sky = DAY
  for _, node in ipairs(is_lit and model:nodes() or {}) do
    local light = node.light
    if light then
      light.position = light.position * scale + vec3(0, lift, 0)
      light.intensity, light.range = light.intensity * scale ^ 2, light.range and light.range * scale
      light.radius = 0.25 * scale
      lamps:run(sinew.light, light)
    end
    sky = node.sun or light and sky == DAY and NIGHT or sky
  end
  gfx.environment(sky)
end

local function stand_up()
  stage:destroy()
  stage, character, prop = sinew.scope(), nil, nil
  if #model.joints == 0 then return end
  stage:run(function()
    character = sinew.character{ model = model, controller = false, hitboxes = shapes, scale = scale,
                                 position = { 0, lift, 0 } }
    character.animation_speed = frozen and 0 or 1
  end)
  play_clip()
end

local function drop()
  if character then
    if not character.is_ragdoll then character.position = character.position + vec3(0, 0.5, 0) end
    character:ragdoll{ strength = 0 }
    character:apply_impulse({ 10, 40, -30 })
  else
    stand_up()
    stage:run(function()
      prop = physics.body{ shape = physics.hull(model), model = model, position = { 0, lift + model.size.y, 0 },
                           angular_velocity = { 1, 0, 2 } }
    end)
  end
end

local function toggle_shapes()
  if character then character.hitboxes = not shapes end
  shapes = not shapes
  sinew.debug.show("shapes", shapes)
  sinew.debug.show("joints", shapes)
end

---@param message any
---@return string
local function without_place(message)
  return (tostring(message):gsub("^main.lua:%d+: ", ""))
end

local trouble = nil

---A model may have no ragdoll or no volume, which is no reason to stop showing it.
---@param action function
local function try(action)
  local done, message = pcall(action)
  trouble = not done and without_place(message) or nil
end

---@return integer
local function restful_clip()
  local best = 1
  for i, candidate in ipairs(model.clips) do
    local is_idle = candidate:lower():find("idle")
    if is_idle and (#candidate < #model.clips[best] or not model.clips[best]:lower():find("idle")) then best = i end
  end
  return best
end

function sinew.load(args)
  local loaded, result = pcall(sinew.model, args[1])
  if not loaded then -- the fault is the file's, so this script's line and traceback would only confuse
    io.stderr:write("sinew: ", without_place(result), "\n")
    sinew.update, sinew.draw = nil, nil
    return sinew.quit(1)
  end
  model = result
  name = args[1]:match("[^/]*$")
  local size = model.size
  local longest = math.max(size.x, size.y, size.z, 1e-6)
  -- A rig in centimetres, or a tiny one, is shown at a size at which it falls believably.
  if #model.joints > 0 and (longest > 10 or longest < 0.2) then scale = 2 / longest end
  clip = restful_clip()
  -- Motion capture rests with its hips at the origin, and its clips stand on the ground.
  local lowest = model.clips[clip] and 0 or model.bounds.min.y
  for _, joint in pairs(model.clips[clip] and model:sample(model.clips[clip], 0) or {}) do
    lowest = math.min(lowest, joint.position.y)
  end
  lift = -lowest * scale
  stand_up()
  local middle = (model.bounds.min + model.bounds.max) * (scale / 2)
  middle = vec3(middle.x, math.max(middle.y + lift, size.y * scale / 2), middle.z)
  local distance = math.min(math.max(size:length() * scale * 1.15, 0.05), 10000)
  sinew.camera.orbit(middle, { distance = distance, yaw = math.pi + 0.5, pitch = -0.25 })
  gfx.environment{ fog_distance = math.max(60, 10 * distance) }
  for _, node in ipairs(model:nodes()) do
    local strength = node.light and node.light.intensity or node.sun and node.sun.sun_strength
    has_lights, is_lit = has_lights or strength ~= nil, is_lit or (strength or 0) > FAINT
  end
  if has_lights then try(show_lights) end
end

function sinew.update()
  local step = (input.pressed("next") and 1 or 0) - (input.pressed("previous") and 1 or 0)
  if step ~= 0 and character and #model.clips > 0 then
    clip = (clip - 1 + step) % #model.clips + 1
    if character.is_ragdoll then stand_up() else play_clip() end
  end
  if input.pressed("space") and character then
    frozen = not frozen
    character.animation_speed = frozen and 0 or 1
  end
  if input.pressed("s") then
    skeleton = not skeleton
    sinew.debug.show("skeletons", skeleton)
  end
  if input.pressed("l") and has_lights then
    is_lit = not is_lit
    try(show_lights)
  end
  if input.pressed("r") then try(toggle_shapes) end
  if input.pressed("d") then try(drop) end
  if input.pressed("return") then stand_up() end
  if input.pressed("escape") then sinew.quit() end
end

---@param top number
local function draw_clips(top)
  local clips = model.clips
  local first = math.max(1, math.min(clip - LISTED_CLIPS // 2, #clips - LISTED_CLIPS + 1))
  local last = math.min(#clips, first + LISTED_CLIPS - 1)
  local lines, width = {}, 0
  for i = first, last do
    lines[i] = ("%s  %.2f s"):format(clips[i], model:duration(clips[i]))
    width = math.max(width, (gfx.text_size(lines[i], DIM)))
  end
  gfx.rect(16, top, width + 24, (last - first + 1) * 22 + 12, { color = "#10161ec0", radius = 6 })
  for i = first, last do
    local y = top + 6 + (i - first) * 22
    if i == clip then gfx.rect(22, y, width + 12, 22, { color = "#1f6fa8", radius = 4 }) end
    gfx.text(lines[i], 28, y + 2, DIM)
  end
end

function sinew.draw()
  local width, height = gfx.size()
  local size = model.size
  if not character and not prop then gfx.model(model, { 0, lift, 0 }) end
  gfx.rect(0, 0, width, 66, { color = "#10161ec0" })
  gfx.text(utf8.len(name) and name or "model", 16, 8, { size = 24 })
  gfx.text(("%.3g × %.3g × %.3g m%s, joints: %d, clips: %d"):format(size.x, size.y, size.z,
    scale ~= 1 and (", shown at scale %.3g"):format(scale) or "", #model.joints, #model.clips), 16, 40, DIM)
  if #model.clips > 0 then draw_clips(80) end
  gfx.rect(0, height - 34, width, 34, { color = "#10161ec0" })
  gfx.text(trouble or has_lights and KEYS .. "    L: its lights" or KEYS, 16, height - 26, DIM)
end
