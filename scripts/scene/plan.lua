-- Reads the conventions of a level's file, and says what each of its nodes is to be. Nothing here changes the world.

local optimised = require("sinew.scene.optimised")

local plan = {}

---@class scene.Place
---@field position sinew.Vec3
---@field rotation sinew.Quat

---@class scene.Plan: scene.Place in the world
---@field index integer in the model's nodes
---@field name string
---@field source scene.Source
---@field parent scene.Plan?
---@field children scene.Plan[]
---@field scale sinew.Vec3
---@field properties table
---@field materials sinew.NodeMaterial[]
---@field clips string[]
---@field period number? seconds after which its clip loops, if that is not the clip's length
---@field kind string? the `body` that it asks for, by a property or a suffix
---@field shape string? likewise
---@field is_drawn boolean
---@field holder scene.Plan? whose body it is part of: itself, or a moving ancestor
---@field carrier scene.Plan? the nearest holder that moves: itself or an ancestor
---@field members scene.Plan[]? of a holder: the nodes with meshes that make up its body
---@field type sinew.BodyType? of a holder's body
---@field is_solid boolean? a holder's body is there to be met, and does not only draw or carry
---@field is_driven boolean? a holder is moved on each tick, by its keyframes or with its parent
---@field light sinew.LightOptions? in the world
---@field sun sinew.Environment?
---@field camera sinew.NodeCamera?

local SUFFIXES = {
  col = { kind = "static", shape = "mesh" },
  convcol = { kind = "static", shape = "hull" },
  colonly = { kind = "static", shape = "mesh", is_hidden = true },
  convcolonly = { kind = "static", shape = "hull", is_hidden = true },
  rigid = { kind = "dynamic" },
  noimp = { is_left_out = true },
}
local KINDS = { "static", "dynamic", "kinematic", "sensor", "none" }
local SHAPES = { "box", "sphere", "capsule", "cylinder", "hull", "mesh" }
local LIGHT_PROPERTIES = { "range", "radius", "shadows", "enabled" }
local SWITCHES = { shadows = true, enabled = true }

function plan.copy(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do copy[key] = plan.copy(item) end
  return copy
end

---Blender before 3.5 has no boolean properties, and gives 0 and 1. Any other value is returned as it is.
function plan.to_boolean(value)
  if value == 0 or value == "false" then return false end
  return value == 1 or value == "true" or value
end

---Blender numbers its copies after the suffix, so "Wall-col.001" is "Wall.001".
---@param name string
---@return string name
---@return table suffix
function plan.split_name(name)
  name = name:gsub("#%d+$", "") -- which a model adds to tell keyframed namesakes apart
  local stem, word, number = name:match("^(.*)[-_$](%a+)([%d._ ]*)$")
  local suffix = word and SUFFIXES[word:lower()]
  return suffix and stem .. number or name, suffix or {}
end

---@param model sinew.Model
---@param node scene.Plan
---@return string
function plan.about(model, node, problem) return ('%s: node "%s": %s'):format(model.name, node.source.name, problem) end

local function shown(value)
  return type(value) == "string" and ('"%s"'):format(value) or type(value) == "table" and "a list" or value
end

---@param node scene.Plan
local function check_choice(node, key, choices)
  local value = node.properties[key]
  for _, choice in ipairs(choices) do
    if value == nil or value == choice then return nil end
  end
  return ('the property %s must be one of "%s", not %s'):format(key, table.concat(choices, '", "'), shown(value))
end

---@param node scene.Plan
---@return string? problem
local function check_properties(node)
  local switches = { "navmesh", "both_ways", "visible", node.clips[1] and "loop", node.clips[1] and "autoplay" }
  for _, key in ipairs(switches) do
    local value = node.properties[key]
    if value ~= nil and type(plan.to_boolean(value)) ~= "boolean" then
      return ("the property %s must be 0 or 1, not %s"):format(key, shown(value))
    end
  end
  if node.clips[1] and node.period and not (math.type(node.period) and node.period > 0) then
    return ("the property period must be a number of seconds above 0, not %s"):format(shown(node.period))
  end
  return check_choice(node, "body", KINDS) or (node.kind or node.materials[1]) and check_choice(node, "shape", SHAPES)
end

local function place_fixtures(node, place)
  local source, turn = node.source, place.rotation
  node.light, node.sun, node.camera = source.light, source.sun, source.camera
  if node.light then
    node.light.position, node.light.direction = node.position, node.light.direction and turn * node.light.direction
  end
  if node.sun then node.sun.sun_direction = turn * node.sun.sun_direction end
  local camera = node.camera
  if camera then camera.position, camera.forward, camera.up = node.position, turn * camera.forward, turn * camera.up end
end

-- A mesh that asks for no body of its own becomes part of what carries it, as a crate's lid or a door's handle does.
---@param node scene.Plan
local function choose_holder(node)
  local above, kind = node.parent and node.parent.carrier, node.kind
  local is_keyed = node.clips[1] ~= nil and kind ~= "dynamic" and node.properties.body ~= "static"
  local has_mesh = node.materials[1] ~= nil
  local joins = has_mesh and not is_keyed
    and (kind == "none" or not node.properties.body and kind ~= "dynamic")
  if joins and above and above.kind ~= "sensor" then
    node.holder, node.carrier = above, above
    table.insert(above.members, node)
    return
  end
  node.carrier = above
  if not (has_mesh or is_keyed or kind and kind ~= "none") then return end
  node.holder, node.members = node, { has_mesh and node or nil }
  node.is_driven = kind ~= "dynamic" and (is_keyed or above ~= nil and node.properties.body ~= "static")
  node.type = kind == "dynamic" and "dynamic" or (node.is_driven or kind == "kinematic") and "kinematic" or "static"
  node.carrier = node.type ~= "static" and node or nil
end

---@param model sinew.Model
---@param node scene.Plan
local function warn_of_oddities(model, node)
  local function say(problem) warn(plan.about(model, node, problem)) end
  if node.source.changes_scale then say("its keyframes change its scale, which a body cannot, so it keeps its size") end
  if node.source.stretched_by and node.is_driven then
    say(('it turns under the uneven scale of "%s", and a body cannot stretch, so it will be out of place: '
      .. "apply that object's scale"):format(node.source.stretched_by))
  end
  if node.properties.mass and node.type == "static" and not node.kind then
    say('it has a mass but is static: give it the property body = "dynamic"')
  end
  for _, key in ipairs { "Body", "Shape", "Mass", "Friction" } do
    if node.properties[key] then say(('the property "%s" is ignored: write "%s"'):format(key, key:lower())) end
  end
end

---@param model sinew.Model
---@param place scene.Place of the file's origin
---@param period number? the level's own
---@return scene.Plan[]? plans parents first
---@return string? problem
function plan.read(model, place, period)
  local plans, by_index, sources = {}, {}, optimised.nodes(model)
  optimised.warn_of_lost_names(model, sources)
  for index, source in ipairs(sources) do
    local name, suffix = plan.split_name(source.name)
    local parent, properties = by_index[source.parent_index], source.properties
    if not (suffix.is_left_out or source.is_absorbed) and (parent or not source.parent_index) then
      ---@type scene.Plan
      local node = {
        index = index, name = name, source = source, parent = parent, children = {},
        period = properties.period or parent and parent.period or period,
        position = place.position + place.rotation * source.position, rotation = place.rotation * source.rotation,
        scale = source.scale, properties = properties, materials = source.materials, clips = source.clips,
        kind = properties.body or suffix.kind, shape = properties.shape or suffix.shape,
        is_drawn = not suffix.is_hidden and plan.to_boolean(properties.visible) ~= false,
      }
      local problem = check_properties(node)
      if problem then return nil, plan.about(model, node, problem) end
      if parent then table.insert(parent.children, node) end
      place_fixtures(node, place)
      choose_holder(node)
      warn_of_oddities(model, node)
      plans[#plans + 1], by_index[index] = node, node
    end
  end
  return plans
end

---The first of a name among some nodes and all below them, nearest first.
---@param nodes scene.Plan[]
---@param name string
---@return scene.Plan?
function plan.find_among(nodes, name)
  local queue = table.move(nodes, 1, #nodes, 1, {})
  for _, node in ipairs(queue) do
    if node.name == name then return node end
    table.move(node.children, 1, #node.children, #queue + 1, queue)
  end
end

---Where a node rests against another.
---@param node scene.Plan
---@param origin scene.Plan
---@return sinew.Vec3 position
---@return sinew.Quat rotation
function plan.relative(node, origin)
  local back = origin.source.rotation:inverse()
  return back * (node.source.position - origin.source.position), back * node.source.rotation
end

---@param node scene.Plan
---@param parent sinew.Body? the body of its carrier
---@return sinew.LightOptions
function plan.light_options(node, parent)
  local options = plan.copy(node.light)
  for _, key in ipairs(LIGHT_PROPERTIES) do
    local value = node.properties[key]
    if SWITCHES[key] then value = plan.to_boolean(value) end
    if value ~= nil then options[key] = value end
  end
  options.name = node.name
  if parent then
    options.parent, options.position, options.offset = parent, nil, (plan.relative(node, node.carrier))
    options.direction = options.direction and node.carrier.rotation:inverse() * options.direction
  end
  return options
end

return plan
