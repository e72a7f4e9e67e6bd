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
local SHEET = 0.02 -- metres: the thickness that a plane gets when it has to be solid

---@param model sinew.Model
---@param holder scene.Plan
---@param members scene.Plan[]
---@return sinew.Model?
local function piece_of(model, holder, members)
  local indices = {}
  for _, member in ipairs(members) do
    table.move(member.source.mesh_nodes, 1, #member.source.mesh_nodes, #indices + 1, indices)
  end
  return indices[1] and model:piece(holder.index, indices)
end

local function shrink_of(node)
  local shrink = node.properties.shrink or 0
  if not (math.type(shrink) and shrink >= 0) then error("shrink must be a number of metres, from 0 up", 0) end
  return shrink
end

-- The ways that a round shape can lie. Each turns its Y to an axis of the object.
local LIES = {
  { along = "y", across = { "x", "z" }, rotation = sinew.quat() },
  { along = "x", across = { "y", "z" }, rotation = sinew.quat.axis_angle({ 0, 0, 1 }, math.pi / 2) },
  { along = "z", across = { "x", "y" }, rotation = sinew.quat.axis_angle({ 1, 0, 0 }, math.pi / 2) },
}
local UPRIGHT_BIAS = 0.95 -- one lies down only if that makes it this much smaller

-- The axis about which the shape that holds all the points is smallest.
local function choose_lie(name, size, center, points)
  local best, least = LIES[1], math.huge
  for _, lie in ipairs(LIES) do
    local u, v, squared = lie.across[1], lie.across[2], 0
    for _, point in ipairs(points) do
      squared = math.max(squared, (point[u] - center[u]) ^ 2 + (point[v] - center[v]) ^ 2)
    end
    local volume = squared * math.max(size[lie.along], name == "capsule" and 2 * math.sqrt(squared) or 0)
    if volume < UPRIGHT_BIAS * least then best, least = lie, volume end
  end
  return best
end

---@param piece sinew.Model? nil for an empty, which is a box
local function primitive(name, size, shrink, piece)
  local center = piece and (piece.bounds.min + piece.bounds.max) / 2 or vec3()
  local is_round = name == "capsule" or name == "cylinder"
  local lie = is_round and choose_lie(name, size, center, piece and piece:triangles() or { size / 2 }) or LIES[1]
  local function side(length) return length < CENTRED and SHEET or length - 2 * shrink end
  size = vec3(side(size.x), side(size.y), side(size.z))
  local radius, length = math.max(size[lie.across[1]], size[lie.across[2]]) / 2, size[lie.along]
  local shape = name == "sphere" and physics.sphere(math.max(radius, length / 2))
    or name == "capsule" and physics.capsule(radius, math.max(length, 2 * radius))
    or name == "cylinder" and physics.cylinder(radius, length) or physics.box(size:unpack())
  return { shape = shape, position = center, rotation = lie.rotation }
end

---@param piece sinew.Model
local function hull_of(piece, shrink)
  local is_solid, hull = pcall(physics.hull, piece, { shrink = shrink })
  if is_solid then return hull end
  local points, triangles = piece:triangles()
  local normal = vec3()
  for _, corners in ipairs(triangles) do
    local own = (points[corners[2]] - points[corners[1]]):cross(points[corners[3]] - points[corners[1]])
    if own:length() > normal:length() then normal = own end
  end
  normal = normal:normalized()
  for _, point in ipairs(points) do
    if math.abs((point - points[1]):dot(normal)) > CENTRED then error(hull, 0) end
  end
  local slab = {}
  for i, point in ipairs(points) do
    slab[2 * i - 1], slab[2 * i] = point + normal * (SHEET / 2 + shrink), point - normal * (SHEET / 2 + shrink)
  end
  return physics.hull(slab, { shrink = shrink })
end

local function shape_from(children)
  local first = children[1]
  local is_placed = first.position and (first.position:length() >= CENTRED or first.rotation ~= sinew.quat())
  return (children[2] or is_placed) and physics.compound(children) or first.shape
end

-- It is fitted along the member's own axes, which may not be those of its holder.
---@param holder scene.Plan
---@param member scene.Plan
local function fitted(model, holder, member, shrink)
  local piece = piece_of(model, member, { member }) --[[@as sinew.Model]]
  local child = primitive(member.shape, piece.size, shrink, piece)
  if member ~= holder then
    local position, rotation = plan.relative(member, holder)
    child.position, child.rotation = position + rotation * child.position, rotation * child.rotation
  end
  return child
end

---@param piece sinew.Model
---@param members scene.Plan[]
local function triangle_parts(piece, members)
  local parts, last, nodes, next_node = {}, 0, piece:nodes(), 1
  for _, member in ipairs(members) do
    local in_use = {}
    for _ = 1, #member.source.mesh_nodes do
      local materials = nodes[next_node].materials
      table.move(materials, 1, #materials, #in_use + 1, in_use)
      next_node = next_node + 1
    end
    for k, used in ipairs(in_use) do
      last = last + used.triangle_count
      parts[#parts + 1] = { last = last, plan = member, material = member.materials[k] }
      for _, material in ipairs(#in_use < #member.materials and member.materials or {}) do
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
    local name, shrink = member.shape, shrink_of(member.properties.shrink and member or holder)
    local is_hull = name == nil or name == "hull" or name == "mesh"
    local piece = is_hull and piece_of(model, holder, { member })
    children[i] = piece and { shape = hull_of(piece, shrink) } or fitted(model, holder, member, shrink)
    parts[i] = { last = i, plan = member, material = member.materials[1] }
  end
  return shape_from(children), parts
end

---@param holder scene.Plan
---@return sinew.Shape? shape nil if nothing of it collides
---@return scene.Part[]? parts
local function shape_of(model, holder)
  local is_empty, name = not holder.materials[1], holder.shape
  if is_empty and holder.kind and holder.kind ~= "none" and (holder.properties.body or not holder.members[1]) then
    local scale = holder.scale
    local size = vec3(math.abs(scale.x), math.abs(scale.y), math.abs(scale.z)) * 2
    return shape_from { primitive(name, size, shrink_of(holder)) }, {}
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
