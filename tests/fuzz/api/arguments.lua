-- Makes up arguments: mostly what the definitions ask for, so that calls get past their checks, and now and
-- then anything at all.

local definitions = require("definitions")

local random = math.random
local arguments = { call_back = print, hostility = 0 }

---A function to give to the engine, which makes calls from that context.
function arguments.callback(context)
  return function(...) return arguments.call_back(context, ...) end
end

local function pick(list) return list[random(#list)] end
arguments.pick = pick

local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do list[#list + 1] = word end
  return list
end

local JOINTS = words("hips spine chest head upper_arm_l forearm_l hand_l thigh_r shin_r foot_r")
local CLIPS = words("idle walk run jump fall punch get_up_back")
local STATES = words("a b c")
local FILES = words("tone.wav dot.png triangle.obj level.glb missing.glb main.lua")
local IMAGES, SHADERS = words("dot.png dot.png tone.wav"), words("shader.glsl shader.glsl dot.png")
local NODES, MORPHS = words("Lift Gate Crate Lamp View Start hips head"), words("smile blink.L blink.R")
local KEYS = words("space w mouse:left pad:a pad:left_stick wasd jump")
local ANY_WORD = words("default debris a b c speed upper hips head idle walk space jump #f80 x ry")
local WORDS = {
  joint = JOINTS, root = JOINTS, tip = JOINTS, mask = JOINTS, node = NODES, rig = JOINTS, legs = JOINTS,
  clip = CLIPS, face_up = CLIPS, face_down = CLIPS, blend = CLIPS,
  from = STATES, to = STATES, start = STATES, states = STATES, except = STATES, trigger = STATES, layer = { "upper" },
  path = FILES, source = FILES, action = KEYS, actions = KEYS, font = words("sans mono"),
  color = words("#f80 #12345678"), by = { "speed" }, params = { "speed" }, order = words("xyz zyx yxy"),
  image = IMAGES, normals = IMAGES, sky_image = IMAGES, roughness_image = IMAGES, occlusion_image = IMAGES,
  emission_image = IMAGES, shader = SHADERS, effect = SHADERS, find = NODES, get = NODES,
  morph = MORPHS, set_morph = MORPHS, morphs = MORPHS, tune = words("a b c speed"), set = words("a b c"),
}

-- Where small numbers alone would miss most of what is valid.
local NUMBERS = { tick_rate = { 7.5, 30, 60, 144, 1000 }, substeps = { 8, 64 }, seconds = { 0, 0.02, 0.05 } }

local HOSTILE_NUMBERS = {
  0 / 0, math.huge, -math.huge, 0, -0.0, -1, 1e-45, 1e-38, 1e-20, 1e-7, 1e-3, 1e3, 9e3, 1e5, 1e6, 1e9, 1e19, 3e38,
  -3e38, 1e308, 255, 256, 65536, 0x7fffffff, 0x80000000, math.maxinteger, math.mininteger, math.pi, 2 * math.pi,
}
local HOSTILE_STRINGS = { "", "*", "\0", "a\0b", "\xff\xfe", "%s%n", "#0", "#99999999999", "1", "é", ("x"):rep(5000) }

local function meddle() return arguments.call_back("metamethod") end
local MEDDLER = { __index = meddle, __newindex = meddle, __len = meddle, __pairs = meddle, __call = meddle,
                  __eq = meddle, __tostring = meddle, __name = 7 }

---Engine values that calls have returned, dead or alive, by class.
local pools, pooled = {}, {}
local POOL_SIZE = 8

-- Where a class is not called what the bindings call its objects, and then every name that has been asked for.
local class_keys = { ["sinew.Goal"] = "ik", ["sinew.Machine"] = "statemachine" }

---"clip_event" and "sinew.ClipEvent" are both "clipevent".
function arguments.class_key(name)
  class_keys[name] = class_keys[name] or name:gsub("^sinew%.", ""):gsub("[_ ]", ""):lower()
  return class_keys[name]
end

---For plain tables, such as a level's nodes, whose class cannot be told from the value.
function arguments.keep_as(name, value)
  local key = arguments.class_key(name)
  if not pools[key] then
    pools[key] = {}
    pooled[#pooled + 1] = pools[key]
  end
  pools[key][math.min(#pools[key] + 1, random(POOL_SIZE))] = value
end

function arguments.keep(value)
  if type(value) == "table" and getmetatable(value) == nil then
    local _, first = next(value)
    return type(first) == "userdata" and arguments.keep(first)
  end
  local name = type(value) == "userdata" and getmetatable(value)
  if type(name) == "string" then arguments.keep_as(name, value) end
end

local function is_dead(value) return value.alive == false end

function arguments.pooled(key)
  local value
  for _ = 1, pools[key] and pick { 1, 8, 8, 8 } or 0 do
    value = pick(pools[key])
    if select(2, pcall(is_dead, value)) ~= true then break end
  end
  return value
end

local function hostile_table()
  local roll, made = random(6), {}
  if roll == 1 then made[1], made.shape, made.clips = made, made, made end
  if roll == 2 then made[pick(HOSTILE_NUMBERS) > 1 and math.maxinteger or 2.5] = 1 end
  if roll == 3 then setmetatable(made, MEDDLER) end
  if roll == 4 then made = { pick(HOSTILE_NUMBERS), pick(HOSTILE_NUMBERS), pick(HOSTILE_NUMBERS) } end
  for i = 1, roll == 5 and 300 or 0 do made[i] = { i, 0, i % 2 } end
  return made
end

local HOSTILE = {
  function() return pick(HOSTILE_NUMBERS) end,
  function() return pick(HOSTILE_STRINGS) end,
  hostile_table,
  function() return pick(pick(pooled)) end,
  function() return pick { true, false, print, io.stderr, coroutine.create(print), debug.upvalueid(meddle, 1) } end,
  function() return nil end,
}

function arguments.hostile() return pick(HOSTILE)() end

local function number()
  if random() < arguments.hostility * 2 then return pick(HOSTILE_NUMBERS) end
  return pick { random(), random(), random(0, 3), random() * 4, random() * 8 - 4 }
end

local function coordinate() return random(3) == 1 and number() or random() * 6 - 3 end

local SIMPLE = {
  number = number,
  integer = function() return random() < arguments.hostility * 2 and pick(HOSTILE_NUMBERS) or random(4) end,
  boolean = function() return random(2) == 1 end,
  ["true"] = function() return true end,
  ["false"] = function() return false end,
  ["nil"] = function() return nil end,
  table = function() return { n = 1, { "text" } } end,
  any = arguments.hostile,
  T = function() return pick { number(), number(), true, "#f80", { 1, 0, 0 } } end, -- what sinew.tune takes
  ["function"] = function() return arguments.callback("argument") end,
  string = function(role) return pick(WORDS[role] or pick { ANY_WORD, JOINTS, CLIPS, KEYS }) end,
  ["sinew.Vec3Like"] = function() return { coordinate(), coordinate(), coordinate() } end,
  ["sinew.QuatLike"] = function() return { coordinate(), coordinate(), coordinate(), coordinate() } end,
}
SIMPLE["sinew.Vec3"], SIMPLE["sinew.Quat"] = SIMPLE["sinew.Vec3Like"], SIMPLE["sinew.QuatLike"]

local function record(fields, depth)
  local made, share = {}, random() * 4 / #fields
  for _, field in ipairs(fields) do
    if not field.optional or random() < share then made[field.name] = arguments.make(field.type, field.name, depth) end
  end
  return made
end

local function named(name, role, depth)
  if (name == "number" or name == "integer") and NUMBERS[role] and random(3) == 1 then return pick(NUMBERS[role]) end
  if SIMPLE[name] then return SIMPLE[name](role) end
  if definitions.aliases[name] then return arguments.make(definitions.aliases[name], role, depth) end
  local class = definitions.classes[name]
  return arguments.pooled(arguments.class_key(name)) or class and record(definitions.fields_of(class), depth)
end

-- Random lists of lists are hardly ever a simple polygon.
local function polygon()
  local corners, count = {}, random(3, 9)
  for i = 1, count do
    local radius, angle = pick{ 1, 1, 1, number() }, 2 * math.pi * i / count
    corners[i] = { radius * math.cos(angle), radius * math.sin(angle) }
  end
  return corners
end

local MAX_DEPTH = 8

---@param role string|integer the name of the parameter or field
function arguments.make(alternatives, role, depth)
  depth = (depth or 0) + 1
  if depth > MAX_DEPTH then return nil end
  if random() < arguments.hostility then return arguments.hostile() end
  local kind, made = pick(alternatives), {}
  if kind.name then return named(kind.name, role, depth) end
  if kind.literal then return kind.literal end
  if kind.group then return arguments.make(kind.group, role, depth) end
  if kind.fields then return record(kind.fields, depth) end
  if kind.items and kind.items[1].items and role ~= "triangles" and random(2) == 1 then return polygon() end
  for i = 1, kind.tuple and #kind.tuple or pick { 0, 1, 2, 2, 2, 3, 3, 4, 6 } do
    local key = kind.key and arguments.make(kind.key, role, depth) or i
    if key == key then made[key] = arguments.make(kind.items or kind.value or kind.tuple[i], role, depth) end
  end
  return made
end

return arguments
