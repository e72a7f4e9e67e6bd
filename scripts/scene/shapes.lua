-- The options of the body that holds a node: its shape, its model, and what its properties say.

local plan = require("sinew.scene.plan")

local physics, vec3 = sinew.physics, sinew.vec3
local shapes = {}

---A run of a mesh's triangles, or one child of a compound.
---@class scene.Part
---@field last integer the highest `hit.part` that it covers
---@field plan scene.Plan
---@field material sinew.NodeMaterial?

local function set_of(names)
  local set = {}
  for name in names:gmatch("%S+") do set[name] = true end
  return set
end

local BODY_PROPERTIES = set_of [[
  velocity angular_velocity density mass friction restitution rolling_resistance surface_velocity mass_offset
  impact_speed linear_damping angular_damping gravity_scale category ignores group lock
]]
local BODY_SWITCHES = set_of "sensor can_sleep bullet enabled"
local CENTRED = 1e-4 -- metres: a shape this near to the origin needs no compound around it

---@param model sinew.Model
---@param holder scene.Plan
---@param members scene.Plan[]
---@return sinew.Model?
local function piece_of(model, holder, members)
  local indices = {}
  for i, member in ipairs(members) do indices[i] = member.index end
  return indices[1] and model:piece(holder.index, indices)
end

local function shrink_of(node)
  local shrink = node.properties.shrink or 0
  if not (math.type(shrink) and shrink >= 0) then error("shrink must be a number of metres, from 0 up", 0) end
  return shrink
end

-- Round shapes stand along Y, which is Blender's Z.
local function primitive(name, size, shrink)
  size = size - vec3(2, 2, 2) * shrink
  local radius = math.max(size.x, size.z) / 2
  if name == "sphere" then return physics.sphere(math.max(radius, size.y / 2)) end
  if name == "capsule" then return physics.capsule(radius, math.max(size.y, 2 * radius)) end
  if name == "cylinder" then return physics.cylinder(radius, size.y) end
  return physics.box(size:unpack())
end

---@param piece sinew.Model
local function fitted(name, piece, shrink)
  local shape, center = primitive(name, piece.size, shrink), (piece.bounds.min + piece.bounds.max) / 2
  return center:length() < CENTRED and shape or physics.compound { { shape = shape, position = center } }
end

---@param piece sinew.Model
---@param members scene.Plan[]
local function triangle_parts(piece, members)
  local parts, last = {}, 0
  for i, node in ipairs(piece:nodes()) do
    for k, used in ipairs(node.materials) do
      last = last + used.triangle_count
      parts[#parts + 1] = { last = last, plan = members[i], material = members[i].materials[k] }
      for _, material in ipairs(#node.materials < #members[i].materials and members[i].materials or {}) do
        if material.name == used.name then parts[#parts].material = material end -- one had only collapsed triangles
      end
    end
  end
  return parts
end

---@param holder scene.Plan
---@param members scene.Plan[]
local function solid_of(model, holder, members)
  local children, parts = {}, {}
  for i, member in ipairs(members) do
    local piece, name = piece_of(model, holder, { member }) --[[@as sinew.Model]], member.shape
    local shrink = shrink_of(member.properties.shrink and member or holder)
    local is_hull = name == nil or name == "hull" or name == "mesh"
    children[i] = { shape = is_hull and physics.hull(piece, { shrink = shrink }) or fitted(name, piece, shrink) }
    parts[i] = { last = i, plan = member, material = member.materials[1] }
  end
  return children[2] and physics.compound(children) or children[1].shape, parts
end

---@param holder scene.Plan
---@return sinew.Shape? shape nil if nothing of it collides
---@return scene.Part[]? parts
local function shape_of(model, holder)
  local is_empty, name = not holder.materials[1], holder.shape
  if is_empty and holder.kind and holder.kind ~= "none" and (holder.properties.body or not holder.members[1]) then
    local scale = holder.scale
    return primitive(name, vec3(math.abs(scale.x), math.abs(scale.y), math.abs(scale.z)) * 2, shrink_of(holder)), {}
  end
  local members, wants_solid = {}, holder.type == "dynamic" or holder.kind == "sensor" or holder.properties.shrink
  for _, member in ipairs(holder.members) do
    if member.kind ~= "none" and (holder.kind ~= "none" or member.kind) then
      members[#members + 1], wants_solid = member, wants_solid or member.shape and member.shape ~= "mesh"
    end
  end
  if not members[1] then return nil end
  if holder.properties.shape == "mesh" and holder.type == "dynamic" then
    error('a dynamic body cannot have the shape "mesh": use "hull", or give it children, which get one hull each', 0)
  end
  if wants_solid and holder.properties.shape ~= "mesh" then return solid_of(model, holder, members) end
  local piece = piece_of(model, holder, members) --[[@as sinew.Model]]
  local size = piece.size
  if size.x * size.y + size.y * size.z + size.z * size.x == 0 then return nil end -- it has been scaled to nothing
  return physics.mesh(piece), triangle_parts(piece, members)
end

-- Blender has no lists of strings, so "player, enemy" is one.
local function property_value(key, value)
  local is_list = key == "ignores" or key == "lock" and value ~= "2d" and value ~= "rotation"
  if not (is_list and type(value) == "string") then return value end
  local list = {}
  for name in value:gmatch("[^%s,]+") do list[#list + 1] = name end
  return list
end

---Also sets the holder's `is_solid`.
---@param model sinew.Model
---@param holder scene.Plan
---@return sinew.BodyOptions? options nil for a node that holds no body
---@return scene.Part[]? parts
function shapes.body_options(model, holder)
  if holder.holder ~= holder then return nil end
  local shape, parts = shape_of(model, holder)
  local drawn = {}
  for _, member in ipairs(holder.members) do drawn[#drawn + 1] = member.is_drawn and member or nil end
  ---@type table<string, any>
  local options = {
    name = holder.name, type = holder.type, position = holder.position, rotation = holder.rotation, shape = shape,
    sensor = holder.kind == "sensor", model = piece_of(model, holder, drawn[1] and drawn or holder.members),
    visible = drawn[1] ~= nil,
  }
  holder.is_solid = shape ~= nil
  if not shape then -- a disabled body is still drawn, but cannot move
    options.shape, options.sensor, options.enabled = physics.sphere(0.001), true, holder.type ~= "static"
    return options, {}
  end
  for key, value in pairs(holder.properties) do
    if BODY_PROPERTIES[key] then options[key] = property_value(key, value) end
    if BODY_SWITCHES[key] then options[key] = plan.to_boolean(value) end
  end
  return options, parts
end

---@param parts scene.Part[]
---@param index integer
---@return scene.Part?
function shapes.part_at(parts, index)
  for _, part in ipairs(parts) do
    if index <= part.last then return part end
  end
end

return shapes
