-- Makes one random call after another, and checks what each has done.

local arguments = require("arguments")
local targets = require("targets")

local random, pick = math.random, arguments.pick

local MAX_NESTING = 3

-- `callbacks` counts the handlers and metamethods that have run, any of which may have changed the world.
local calls = { count = 0, callbacks = 0, nesting = 0, from = {}, is_traced = false, is_ending = false }

local function describe(value, depth)
  if type(value) == "string" then return ("%q"):format(value:sub(1, 40)) end
  if type(value) ~= "table" then return tostring(value) end
  if depth == 0 or getmetatable(value) then return "{...}" end
  local parts = {}
  for key, item in pairs(value) do
    if #parts < 12 then parts[#parts + 1] = describe(key, 0) .. "=" .. describe(item, depth - 1) end
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

local function report(target, what, given)
  print("FINDING", target.title, what, describe(given, 4))
end

local function arguments_for(target, subject)
  arguments.hostility = pick{ 0, 0, 0.03, 0.2 }
  local given = { n = 0 }
  local function add(value) given[given.n + 1], given.n = value, given.n + 1 end
  if target.name or not target.module then add(target.module or subject or arguments.pooled(target.key)) end
  if not target.name and given.n == 1 and random() < arguments.hostility then given[1] = arguments.hostile() end
  if target.name then add(target.name) end
  for _, parameter in ipairs(target.parameters) do
    if parameter.optional and random(3) == 1 then break end
    add(arguments.make(parameter.type, parameter.name))
  end
  if random() < arguments.hostility then add(arguments.hostile()) end
  return given
end

local function has_nan(value)
  if getmetatable(value) == "vec3" or getmetatable(value) == "quat" then
    for _, part in ipairs{ value:unpack() } do
      if part - part ~= 0 then return true end
    end
  end
  return value ~= value
end

-- The first is slow, and the rest would leave few things alive until the step.
local RARE = { ["sinew.validate"] = true, ["character.destroy"] = true, ["subscription.cancel"] = true,
               ["subscription.destroy"] = true }

-- With a mesh of thousands of triangles, one of these can take as long as a hundred thousand other calls.
local SEARCHES = { ["sinew.physics.collide"] = true, ["sinew.physics.shapecast"] = true }

local function is_long_search(target, given)
  local mesh = SEARCHES[target.title] and sinew.physics.mesh(require("sinew.mannequin"))
  return mesh and (rawequal(given[1], mesh) or rawequal(given[4], mesh))
end

local function is_spared(target, given)
  if target.title == "sinew.quit" then return not calls.is_ending end
  return (RARE[target.title] or is_long_search(target, given)) and random(8) > 1
end

local function call_once(context, target, subject)
  local given = arguments_for(target, subject)
  if is_spared(target, given) then return end
  local hash, callbacks_before, tick = random(4) == 1 and sinew.hash(), calls.callbacks, sinew.tick()
  if calls.is_traced then print(context, target.title, describe(given, 4)) end
  local accepted, result, second = pcall(target.call, table.unpack(given, 1, given.n))
  if accepted and target.title == "sinew.config" then sinew.config{ script_timeout = 0 } end -- the driver ends a hang
  calls.count, calls.from[context] = calls.count + 1, (calls.from[context] or 0) + 1
  if calls.is_traced then print(" ->", accepted, describe(result, 0), select(2, pcall(sinew.validate))) end
  local ran_alone = calls.callbacks == callbacks_before and sinew.tick() == tick
  if accepted then
    target.accepted = target.accepted + 1
    arguments.keep(result)
    arguments.keep(second)
    if ran_alone and has_nan(result) then report(target, "gave NaN", given) end
  elseif type(result) == "string" and result:find("a bug in Sinew", 1, true) then
    report(target, result, given)
  elseif hash and ran_alone and hash ~= sinew.hash() then
    report(target, "was refused but changed the hash: " .. tostring(result), given)
  end
end

local LEAVES_NESTING = setmetatable({}, { __close = function() calls.nesting = calls.nesting - 1 end })

---@param context string where the calls are made from
---@param favourites table[]? half of the calls go to these targets, which may be of use only here
---@param subject any the value whose members the favourites are
function calls.make(context, count, favourites, subject)
  calls.nesting = calls.nesting + 1
  local _ <close> = LEAVES_NESTING
  for _ = 1, calls.nesting <= MAX_NESTING and count or 0 do
    local is_favoured = favourites and random(2) == 1
    call_once(context, pick(is_favoured and favourites or targets.all), is_favoured and subject or nil)
  end
end

return calls
