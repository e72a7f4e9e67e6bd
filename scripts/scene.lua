-- What `sinew.scene` does: makes a file's nodes into bodies and lights, and keeps them in step with the file.
--
--   scene/plan.lua      reads the file's conventions, and says what each node is to be
--   scene/optimised.lua gives back to each node the mesh that an optimiser moved
--   scene/identity.lua  says which of the last export's nodes each one is
--   scene/shapes.lua    the options of a node's body
--   scene/motion.lua    plays keyframes, and carries children along
--
-- A method that refuses returns nil and the reason.

local identity = require("sinew.scene.identity")
local motion = require("sinew.scene.motion")
local plan = require("sinew.scene.plan")
local shapes = require("sinew.scene.shapes")

local physics, gfx = sinew.physics, sinew.gfx

---What the level keeps for a node, through every export of the file.
---@class scene.Record
---@field node sinew.SceneNode
---@field plan scene.Plan
---@field body sinew.Body? also one that only draws or carries
---@field body_options table?
---@field parts scene.Part[]?
---@field light_options table?
---@field playback scene.Playback?
---@field views table<table, sinew.SceneNode>? the node as met on each of its materials but the first

---@class scene.Level
---@field model sinew.Model
---@field place scene.Place
---@field period number?
---@field scope sinew.Scope
---@field sets_environment boolean
---@field finished fun(node: sinew.SceneNode)
---@field records scene.Record[] parents first
---@field plans scene.Plan[]
---@field by_plan table<scene.Plan, scene.Record>
---@field by_name table<string, sinew.SceneNode>
---@field by_node table<sinew.SceneNode, scene.Record>
---@field by_body table<sinew.Body, scene.Record>
---@field movers scene.Record[]
---@field sky table? what it last gave to gfx.environment
---@field task sinew.Task?
local Level = {}
Level.__index = Level

-- glTF has no sky, so a file that brings its own lights and no sun gets a dim one, as in Blender.
local NIGHT = { sun_strength = 0, ambient = 0.2, sky_color = "#40425f", horizon_color = "#40425f", fog_distance = 0 }
local DAY = { sun_strength = 1, ambient = 1, sky_color = "#3f86d8", horizon_color = "#cbdff0", fog_distance = 150 }
local is_night = false -- by some level's doing

local Node = {}
function Node.__tostring(node) return ('node "%s"'):format(node.name) end
function Node.__eq(a, b) return rawequal(rawget(a, Node) or a, rawget(b, Node) or b) end

local View = { __tostring = Node.__tostring, __eq = Node.__eq }
function View.__index(view, key) return rawget(view, Node)[key] end
function View.__newindex(view, key, value) rawget(view, Node)[key] = value end

local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do
    if not same(value, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

---The keys whose values differ.
local function differences(old, new)
  local changed = {}
  for key, value in pairs(old) do changed[key] = not same(value, new[key]) or nil end
  for key in pairs(new) do changed[key] = changed[key] or old[key] == nil or nil end
  return changed
end

-- Sets what the export changed and nothing else, so that a new colour does not move a prop back to its start. `made`
-- has the new options: it has checked them, and knows the defaults of those now left out.
local function update_body(body, changed, made)
  if changed.type or changed.sensor then body.type = "kinematic" end -- which can take any shape
  if changed.shape or changed.mass or changed.density then
    body.shape = made.shape
    if made.shape.volume > 0 then body.mass = made.mass end
  end
  if changed.position or changed.rotation then
    changed.position, changed.rotation, changed.velocity, changed.angular_velocity = true, true, true, true
  end
  for key in pairs(changed) do
    if key ~= "shape" and key ~= "mass" and key ~= "density" and key ~= "type" then body[key] = made[key] end
  end
  if changed.type or changed.sensor then body.type = made.type end
end

local function update_light(light, changed, made)
  if changed.parent or changed.offset or changed.position then
    light.parent, changed.parent, changed.offset, changed.position = made.parent, nil, nil, nil
    if made.parent then light.offset = made.offset else light.position = made.position end
  end
  for key in pairs(changed) do light[key] = made[key] end
end

-- What the game has destroyed stays destroyed.
---@return any object
---@return boolean is_changed
local function sync(object, old, new, make, update)
  if not (old and new) then
    if object then object:destroy() end
    return new and make(new), old ~= new
  end
  local changed = differences(old, new)
  if not (next(changed) and object.alive) then return object, false end
  local made = make(new)
  local _ <close> = setmetatable({}, { __close = function() made:destroy() end })
  update(object, changed, made)
  return object, true
end

---@param record scene.Record
---@param new scene.Plan
local function describe(record, new)
  local node, old = record.node, record.plan and record.plan.properties or {}
  local changed = differences(old, new.properties)
  for key in pairs(changed) do node.properties[key] = plan.copy(new.properties[key]) end
  local has_moved = node.position ~= new.position or node.rotation ~= new.rotation or node.scale ~= new.scale
  node.name, node.position, node.rotation, node.scale = new.name, new.position, new.rotation, new.scale
  node.materials, node.material, node.clips, node.camera = new.materials, new.materials[1], new.clips, new.camera
  node.children, record.plan, record.views = {}, new, nil
  return has_moved or next(changed) ~= nil
end

---@param record scene.Record
---@param new scene.Plan
---@return boolean is_changed
function Level:sync_record(record, new)
  local node, was_described = record.node, describe(record, new)
  node.parent = new.parent and self.by_plan[new.parent].node
  if node.parent then table.insert(node.parent.children, node) end

  local options, body_changed, light_changed
  options, record.parts = shapes.body_options(self.model, new)
  record.body, body_changed = sync(record.body, record.body_options, options, physics.body, update_body)
  record.body_options = options
  if record.body then self.by_body[record.body] = record end
  local holder = new.holder and self.by_plan[new.holder]
  node.body = holder and holder.plan.is_solid and holder.body or nil

  local carrier = new.carrier and self.by_plan[new.carrier].body
  options = new.light and plan.light_options(new, carrier and carrier.alive and carrier or nil)
  node.light, light_changed = sync(node.light, record.light_options, options, sinew.light, update_light)
  record.light_options = options
  motion.sync(record, self.model)
  return was_described or body_changed or light_changed
end

---@param plans scene.Plan[]
function Level:sync_sky(plans)
  local sky
  for _, new in ipairs(plans) do sky = new.sun or sky or new.light and NIGHT end
  if self.sets_environment and not same(sky, self.sky) then
    if is_night and sky ~= NIGHT then gfx.environment(DAY) end
    gfx.environment(sky or {})
    is_night = sky == NIGHT
  end
  self.sky = sky
end

function Level:sync_motion()
  self.movers = {}
  for _, record in ipairs(self.records) do
    local node = record.plan
    if node.is_driven or (node.camera or node.sun) and node.carrier then table.insert(self.movers, record) end
  end
  if not self.task and self.movers[1] then self.task = sinew.task(motion.run, self) end
end

function Level:sync()
  local changes, earlier = { added = {}, removed = {}, changed = {} }, self.records
  local plans, problem = plan.read(self.model, self.place, self.period)
  if not plans then return nil, problem end
  local matches, earlier_by_plan = identity.match(self.plans, plans), self.by_plan
  self.plans = plans
  self.records, self.by_plan, self.by_name, self.by_node, self.by_body = {}, {}, {}, {}, {}
  for i, new in ipairs(plans) do
    local known = earlier_by_plan[matches[new]]
    local record = known or { node = setmetatable({ properties = {} }, Node) }
    self.records[i], self.by_plan[new], self.by_node[record.node] = record, record, record
    self.by_name[new.name] = self.by_name[new.name] or record.node
    local is_made, result = pcall(self.sync_record, self, record, new)
    if not is_made then return nil, plan.about(self.model, new, (tostring(result):gsub("^.-:%d+: ", ""))) end
    if not known or result then table.insert(known and changes.changed or changes.added, record.node) end
  end
  for _, record in ipairs(earlier) do
    if not self.by_node[record.node] then
      if record.body then record.body:destroy() end
      if record.node.light then record.node.light:destroy() end
      table.insert(changes.removed, record.node)
    end
  end
  self:sync_sky(plans)
  self:sync_motion()
  return changes
end

function Level:refresh() return self.scope:run(self.sync, self) end

function Level:build()
  local changes, problem = self:refresh()
  if not changes then self.scope:destroy() end
  return nil, problem
end

function Level:find(name)
  local node = self.by_name[name] or self.by_name[plan.split_name(name)]
  local above, last = name:match("^(.+)/(.+)$")
  if node or not above then return node end
  local parent = self:find(above)
  local found = parent and plan.find_among(self.by_node[parent].plan.children, (plan.split_name(last)))
  return found and self.by_plan[found].node
end

---Of nodes that share a name, the one meant is in the same instance of a collection.
---@param from scene.Plan
---@param name string
---@return sinew.SceneNode?
function Level:find_near(from, name)
  local found = plan.find_among(from.children, (plan.split_name(name)))
  if found then return self.by_plan[found].node end
  return from.parent and self:find_near(from.parent, name) or self:find(name)
end

function Level:all(wanted)
  local found = {}
  for _, record in ipairs(self.records) do
    local matches = true
    for key, value in pairs(wanted or {}) do
      local own = record.node.properties[key]
      matches = matches and (same(own, value) or type(value) == "boolean" and plan.to_boolean(own) == value)
    end
    if matches then found[#found + 1] = record.node end
  end
  return found
end

function Level:node_at(hit)
  local is_table = type(hit) == "table"
  local holder = self.by_body[is_table and hit.body or hit]
  if not holder then return nil end
  local part = is_table and math.type(hit.part) and holder.body.alive and holder.body.shape == holder.body_options.shape
    and shapes.part_at(holder.parts, hit.part)
  if not part then return holder.node end
  local record, material = self.by_plan[part.plan], part.material
  if material == record.node.material then return record.node end
  record.views = record.views or {}
  record.views[material] = record.views[material] or setmetatable({ [Node] = record.node, material = material }, View)
  return record.views[material]
end

function Level:locate(node)
  local record = self.by_node[rawget(node, Node) or node]
  if not record then return nil, ("that is not a node of %s"):format(self.model.name) end
  return { motion.locate(self, record.plan) }
end

---@return scene.Record?
---@return string? problem
function Level:keyframed(node)
  local record = self.by_node[rawget(node, Node) or node]
  if not record then return nil, ("that is not a node of %s"):format(self.model.name) end
  if not record.playback then return nil, plan.about(self.model, record.plan, "it has no keyframes that move it") end
  return record
end

function Level:play(node, options)
  local record, problem = self:keyframed(node)
  problem = record and motion.play(record, self.model, options or {}) or problem
  return nil, problem and record and plan.about(self.model, record.plan, problem) or problem
end

function Level:stop(node)
  local record, problem = self:keyframed(node)
  if record then record.playback.is_playing = false end
  return nil, problem
end

function Level:ground()
  local bodies = {}
  for _, record in ipairs(self.records) do
    local wanted, options = plan.to_boolean(record.plan.properties.navmesh), record.body_options
    if wanted == nil then wanted = options and options.type == "static" end
    if wanted and record.plan.is_solid and record.body.alive then bodies[#bodies + 1] = record.body end
  end
  return bodies
end

---@param from scene.Plan
---@return sinew.SceneNode?
---@return string? problem
function Level:named_by(from, key)
  local name = from.properties[key]
  if type(name) == "table" then name = name.name end -- a property that points at an object
  local node = type(name) == "string" and self:find_near(from, name) or nil
  return node, not node and ('%s names "%s", and there is no such node'):format(key, name) or nil
end

---@param from scene.Plan
---@return sinew.NavLink?
---@return string? problem
function Level:link_from(from)
  local properties, lift = from.properties, nil
  local landing, problem = self:named_by(from, properties.ride_to and "ride_to" or "jump_to")
  if landing and properties.ride_to then
    if not properties.lift then return nil, "ride_to needs the property lift, with the name of what carries it" end
    lift, problem = self:named_by(from, "lift")
    if lift and not (lift.body and self.by_body[lift.body].plan.type ~= "static") then
      problem = ('its lift "%s" cannot move: give that keyframes, or body = "kinematic"'):format(lift.name)
    end
  end
  if problem or not landing then return nil, problem end
  return {
    from = from.position, to = landing.position, both_ways = plan.to_boolean(properties.both_ways) or false,
    lift = lift and lift.body,
  }
end

function Level:links()
  local links = {}
  for _, from in ipairs(self.plans) do
    if from.properties.jump_to or from.properties.ride_to then
      local link, problem = self:link_from(from)
      if not link then return nil, plan.about(self.model, from, problem) end
      links[#links + 1] = link
    end
  end
  return links
end

---@param source string|sinew.Model
---@param finished fun(node: sinew.SceneNode) called when a clip that does not loop has ended
---@param period number?
---@return scene.Level
local function new(source, position, rotation, sets_environment, finished, period)
  return setmetatable({
    model = sinew.model(source), place = { position = position, rotation = rotation }, scope = sinew.scope(),
    sets_environment = sets_environment, finished = finished, period = period, records = {}, plans = {}, by_plan = {},
  }, Level)
end

return { new = new }
