-- Undoes what an optimiser does to a level's nodes. gltfpack and gltf-transform move an object's mesh to a child with
-- no name, whose transform turns quantised vertices back into metres.

local optimised = {}

---@class scene.Source: sinew.Node
---@field mesh_nodes integer[] the model's nodes that hold its triangles, in the order of its materials
---@field is_absorbed boolean? it only holds its parent's mesh

---@param node sinew.Node
local function has_name(node) return not node.name:find("^#%d+$") end

---@param node sinew.Node
local function is_bare_mesh(node)
  local is_keyed, has_fixture = node.clips[1] or node.changes_scale, node.light or node.sun or node.camera
  return node.has_mesh and not (has_name(node) or is_keyed or has_fixture)
end

-- The pieces of one mesh share a transform. GPU instances do not, and stay objects of their own.
---@param nodes scene.Source[]
---@param indices integer[]
local function is_one_mesh(nodes, indices)
  local first = nodes[indices[1]]
  for _, index in ipairs(indices) do
    local node = nodes[index]
    if node.position ~= first.position or node.rotation ~= first.rotation or node.scale ~= first.scale then
      return false
    end
  end
  return true
end

---@param parent scene.Source
---@param child scene.Source
local function absorb(parent, child)
  table.move(child.materials, 1, #child.materials, #parent.materials + 1, parent.materials)
  for key, value in pairs(child.properties) do
    if parent.properties[key] == nil then parent.properties[key] = value end
  end
  parent.has_mesh, child.is_absorbed = true, true
end

---The model's nodes, each with the mesh that it had when it was exported.
---@param model sinew.Model
---@return scene.Source[]
function optimised.nodes(model)
  local nodes, is_parent, bare_children = model:nodes() --[=[@as scene.Source[]]=], {}, {}
  for _, node in ipairs(nodes) do is_parent[node.parent_index or 0] = true end
  for index, node in ipairs(nodes) do
    local parent = node.parent_index
    if parent and is_bare_mesh(node) and not is_parent[index] and not nodes[parent].has_mesh then
      bare_children[parent] = bare_children[parent] or {}
      table.insert(bare_children[parent], index)
    end
  end
  for index, node in ipairs(nodes) do
    local children = bare_children[index]
    node.mesh_nodes = { index }
    if children and is_one_mesh(nodes, children) then
      node.mesh_nodes = children
      for _, child in ipairs(children) do absorb(node, nodes[child]) end
    end
  end
  return nodes
end

---An exporter names every object, so a mesh with no name on it or above it has been merged or instanced since.
---@param model sinew.Model
---@param nodes scene.Source[] parents first
function optimised.warn_of_lost_names(model, nodes)
  local is_named = {}
  for index, node in ipairs(nodes) do
    is_named[index] = has_name(node) or is_named[node.parent_index]
    if node.has_mesh and not is_named[index] and not next(node.properties) then
      warn(model.name .. ": it has meshes with no name, which become plain static bodies. If an optimiser dropped "
        .. "their names and properties, give gltfpack -kn -ke, or keep gltf-transform from joining and instancing")
      return
    end
  end
end

return optimised
