-- Calls every function and property of the API with random arguments, from every kind of caller. It takes the
-- files of scripts/types/ as its arguments, and tests/e2e/api_fuzz_test.py drives it.

local arguments = require("arguments")
local definitions = require("definitions")
local scene = require("scene")

local random, pick = math.random, arguments.pick

local CALLS_PER_TICK, CALLS_PER_FRAME, CALLBACKS_PER_TICK, MAX_NESTING = 500, 20, 300, 3
local SAVE = 0 -- the driver changes this line

-- Ending the run, what only a test file may call, what is too slow to call often, and this file's own callbacks.
local SPARED = { quit = true, test = true, validate = true, load = true, update = true, draw = true }

local targets, targets_of = {}, {}
local calls, callbacks, nesting, budget = 0, 0, 0, 0
local is_traced = false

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

local function find_field(class, name)
  for _, field in ipairs(class and definitions.fields_of(class) or {}) do
    if field.name == name then return field.type end
  end
end

local function get(holder, name) return holder[name] end
local function set(holder, name, value) holder[name] = value end

local function add_targets(owner, members)
  local module, key = owner:match("^sinew") and load("return " .. owner)(), arguments.class_key(owner)
  local class = definitions.classes[owner]
  for name, candidate in pairs(module and {} or definitions.classes) do
    if arguments.class_key(name) == key and name:match("%.%u") then class = candidate end
  end
  local function add(name, call, parameters, verb)
    local title = owner .. "." .. name .. verb
    targets[#targets + 1] = { title = title, name = verb ~= "" and name, call = call, parameters = parameters,
                              module = module, key = key, accepted = 0 }
    targets_of[key] = targets_of[key] or {}
    table.insert(targets_of[key], targets[#targets])
  end
  for _, source in ipairs{ members, module or nil } do
    for name, member in pairs(source) do
      if type(member) == "function" and not (module and SPARED[name]) then
        add(name, member, definitions.functions[(class and class.name or owner) .. "." .. name] or {}, "")
      elseif source == members then
        add(name, get, {}, " (get)")
        add(name, set, { { name = name, type = find_field(class, name) or { { name = "any" } } } }, " (set)")
      end
    end
  end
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

---@param subject any a value to call a member of, such as a pose, which is of use only inside its handler
local function call_once(subject)
  local kind = type(subject) == "userdata" and type(getmetatable(subject)) == "string" and getmetatable(subject)
  local members = kind and targets_of[arguments.class_key(kind)]
  local target = pick(members or targets)
  local given = arguments_for(target, members and subject)
  local hash, callbacks_before = random(4) == 1 and sinew.hash(), callbacks
  if is_traced then print(target.title, describe(given, 4)) end
  local accepted, result, second = pcall(target.call, table.unpack(given, 1, given.n))
  calls = calls + 1
  if is_traced then
    print(" ->", accepted, describe(result, 0), select(2, pcall(sinew.validate)))
  end
  if accepted then
    target.accepted = target.accepted + 1
    arguments.keep(result)
    arguments.keep(second)
    if has_nan(result) and callbacks == callbacks_before then report(target, "gave NaN", given) end
  elseif hash and callbacks == callbacks_before and hash ~= sinew.hash() then
    report(target, "was refused but changed the hash: " .. tostring(result), given)
  end
end

local function call_many(count, subject)
  nesting = nesting + 1
  local _ <close> = setmetatable({}, { __close = function() nesting = nesting - 1 end })
  for _ = 1, nesting <= MAX_NESTING and count or 0 do call_once(random(2) == 1 and subject or nil) end
end

-- Every handler, task, `when` and metamethod is this function.
function arguments.callback(...)
  callbacks, budget = callbacks + 1, budget - 1
  for i = 1, select("#", ...) do arguments.keep((select(i, ...))) end
  if budget > 0 then call_many(random(0, 3), (select(-1, nil, ...))) end
  if random(20000) == 1 then error("a planned error") end
  if coroutine.isyieldable() and random(2) == 1 then pcall(sinew.wait_ticks, 1) end
  return random(4) > 1
end

function sinew.load(paths)
  collectgarbage("stop") -- finalizers make calls, so they must run at the same moments for a seed to repeat
  for _, path in ipairs(paths) do definitions.read(path) end
  for owner, members in pairs(debug.getregistry()["sinew.members"]) do add_targets(owner, members) end
  for _, name in ipairs{ "vec3", "quat" } do
    local number = { name = name, type = { { name = "number" } } }
    local parameters = { number, number, number, name == "quat" and number or nil }
    targets[#targets + 1] = { title = name, call = sinew[name], module = sinew, parameters = parameters, accepted = 0 }
  end
  scene.begin()
end

function sinew.update()
  nesting, budget = 0, CALLBACKS_PER_TICK
  scene.tend()
  call_many(CALLS_PER_TICK)
  coroutine.wrap(call_many)(5)
  setmetatable({}, { __gc = function() call_many(3) end })
  if sinew.tick() % 4 == 0 then
    collectgarbage()
    sinew.validate()
  end
end

function sinew.draw() call_many(CALLS_PER_FRAME) end

-- For the driver.
_G.fuzz = { save = SAVE }

function _G.fuzz.reseed(seed, traced)
  math.randomseed(seed)
  calls, is_traced = 0, traced
end

function _G.fuzz.calls() return calls end

function _G.fuzz.accepted()
  for _, target in ipairs(targets) do print("TARGET", target.title, target.accepted) end
end
