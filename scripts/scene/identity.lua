-- Says which node of the last export each node of a new one is. Names repeat in every instance of a collection, so a
-- node is looked for under its own parent first.

local identity = {}

---@param plans scene.Plan[]
---@return table<string, scene.Plan[]>
local function by_name(plans)
  local lists = {}
  for _, node in ipairs(plans) do
    lists[node.name] = lists[node.name] or {}
    table.insert(lists[node.name], node)
  end
  return lists
end

---@param plans scene.Plan[]
local function roots_of(plans)
  local roots = {}
  for _, node in ipairs(plans) do roots[#roots + 1] = not node.parent and node or nil end
  return roots
end

---@param node scene.Plan
local function spot_of(node)
  local at = node.parent and node.parent.rotation:inverse() * (node.position - node.parent.position) or node.position
  return ("%s %d %d %d"):format(node.name, (at.x * 1000 + 0.5) // 1, (at.y * 1000 + 0.5) // 1, (at.z * 1000 + 0.5) // 1)
end

---@param node scene.Plan
local function name_of(node) return node.name end

---@param old scene.Plan[]
---@param new scene.Plan[]
---@return table<scene.Plan, scene.Plan> earlier by the new node
function identity.match(old, new)
  local earlier, is_taken = {}, {}

  local function pair_by(key_of, old_siblings, new_siblings)
    local waiting = {}
    for i = #old_siblings, 1, -1 do
      local node = old_siblings[i]
      local key = key_of(node)
      waiting[key] = waiting[key] or {}
      if not is_taken[node] then table.insert(waiting[key], node) end
    end
    for _, node in ipairs(new_siblings) do
      local found = not earlier[node] and table.remove(waiting[key_of(node)] or {})
      if found then earlier[node], is_taken[found] = found, true end
    end
  end

  -- Siblings that share a name, as scattered copies do, are told apart by where they stand, and then by their order.
  local function pair_siblings(old_siblings, new_siblings)
    pair_by(spot_of, old_siblings, new_siblings)
    pair_by(name_of, old_siblings, new_siblings)
  end

  if not old[1] then return earlier end
  local old_names, new_names = by_name(old), by_name(new)
  pair_siblings(roots_of(old), roots_of(new))
  for _, node in ipairs(new) do
    local namesakes = old_names[node.name] or {}
    local has_new_parent = not earlier[node] and #namesakes == 1 and #new_names[node.name] == 1
    if has_new_parent then earlier[node], is_taken[namesakes[1]] = namesakes[1], true end
    if earlier[node] then pair_siblings(earlier[node].children, node.children) end
  end
  return earlier
end

return identity
