-- Lists what there is to call: every member in the engine's binding tables, and the operators of its values.

local arguments = require("arguments")
local definitions = require("definitions")

-- A target has a `title`, a function to `call` and its `parameters`. A getter or setter also has the `name` of its
-- property. `module` holds it, or else it takes a value of the class `key` first.
local targets = { all = {}, of = {} }

local CALLBACKS = { load = true, update = true, draw = true, reloaded = true, quitting = true }
local ANY = { { name = "any" } }

local function get(holder, name) return holder[name] end
local function set(holder, name, value) holder[name] = value end

local function add(target)
  target.accepted = 0
  targets.of[target.key] = targets.of[target.key] or {}
  table.insert(targets.all, target)
  table.insert(targets.of[target.key], target)
end

local function parameters_of(...)
  local parameters = {}
  for i, name in ipairs{ ... } do parameters[i] = { name = name, type = { { name = name } } } end
  return parameters
end

local function class_of(owner, module)
  for name, class in pairs(module and {} or definitions.classes) do
    if arguments.class_key(name) == arguments.class_key(owner) and name:match("%.%u") then return class end
  end
  return definitions.classes[owner]
end

local function field_of(class, name)
  for _, field in ipairs(class and definitions.fields_of(class) or {}) do
    if field.name == name then return field end
  end
  return { name = name, type = ANY, read_only = true }
end

local function add_members(owner, members)
  local module, key = owner:match("^sinew") and load("return " .. owner)(), arguments.class_key(owner)
  local class = class_of(owner, module)
  for _, source in ipairs{ members, module or nil } do
    for name, member in pairs(source) do
      local title = owner .. "." .. name
      if type(member) == "function" and not (module == sinew and CALLBACKS[name]) then
        local parameters = definitions.functions[(class and class.name or owner) .. "." .. name] or {}
        for _, parameter in ipairs(parameters) do -- character:trigger(name) takes the name of a trigger
          if parameter.name == "name" then parameter.name = name end
        end
        add{ title = title, call = member, parameters = parameters, module = module, key = key }
      elseif source == members then
        local field = field_of(class, name)
        add{ title = title .. " (get)", call = get, parameters = {}, name = name, module = module, key = key }
        add{ title = title .. (field.read_only and " (read-only)" or " (set)"), call = set, name = name,
             parameters = { { name = name, type = field.type } }, module = module, key = key }
      end
    end
  end
  if not module then
    add{ title = owner .. " tostring", call = tostring, parameters = {}, key = key }
    add{ title = owner .. " ==", call = function(a, b) return a == b end, key = key,
         parameters = parameters_of(class and class.name or "any") }
  end
end

-- With no value of the engine's among its operands, an operator is Lua's own.
local function of_the_engine(operate)
  return function(a, b, c)
    assert(type(a) == "userdata" or type(b) == "userdata")
    return operate(a, b, c)
  end
end

local function add_operators()
  for _, operator in ipairs{
    { "vec3", "a + b", "sinew.Vec3" }, { "vec3", "a - b", "sinew.Vec3" }, { "vec3", "-a" },
    { "vec3", "a * b", "sinew.Vec3" }, { "vec3", "b * a", "number" }, { "vec3", "a / b", "number" },
    { "vec3", "b / a", "sinew.Vec3" }, { "quat", "a * b", "sinew.Quat" }, { "quat", "(a * b)", "sinew.Vec3" },
  } do
    local key, expression, operand = table.unpack(operator)
    add{ title = key .. " " .. expression, call = of_the_engine(load("local a, b = ... return " .. expression)),
         key = key, parameters = parameters_of(operand) }
  end
  local value = { name = "value", type = { { name = "number" }, { name = "boolean" } } }
  local name = { name = "params", type = { { name = "string" } } }
  add{ title = "params[name] (get)", call = of_the_engine(get), key = "params", parameters = { name } }
  add{ title = "params[name] (set)", call = of_the_engine(set), key = "params", parameters = { name, value } }
  add{ title = "sinew.quat", call = sinew.quat, module = sinew, key = "sinew",
       parameters = parameters_of("number", "number", "number", "number") }
end

-- Menus are plain Lua, so they are not in the binding tables.
local function add_menus()
  local menu = require("sinew.menu")
  local function make(item) return menu.new{ item, { "a", type = "slider" }, save = "menu" } end
  add{ title = "menu.new", call = make, parameters = parameters_of("sinew.MenuItem"), module = menu, key = "menus" }
  for _, name in ipairs{ "update", "draw", "set", "reset" } do
    local parameters = name == "set" and parameters_of("string", "T") or {}
    if parameters[1] then parameters[1].name = name end
    add{ title = "menu." .. name, call = function(self, ...) return self[name](self, ...) end, parameters = parameters,
         key = "menu" }
  end
end

function targets.gather()
  for owner, members in pairs(debug.getregistry()["sinew.members"]) do add_members(owner, members) end
  add_operators()
  add_menus()
end

function targets.named(title)
  for _, target in ipairs(targets.all) do
    if target.title == title then return target end
  end
end

return targets
