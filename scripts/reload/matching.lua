-- Decides which function of a file's new text is which function of its old text.
--
-- A pair is made only when the evidence points at one candidate on each side: a function left on its old code
-- is a nuisance, and one given its neighbour's code is a bug that nobody would suspect. Position alone is
-- never evidence.

---@class reload.Function
---@field label integer its name, or the call it is written in
---@field loose_label integer the same without numbers
---@field body integer
---@field own integer its statements, without the bodies of the functions in it, and with the values of constants
---@field own_by_old_names integer? the same, if the edit has renamed locals
---@field children integer? a hash of the lineages of the functions in it
---@field offset integer where it starts in the text
---@field as_before reload.Function? while matching: its description if locals had their old names
---@field rank integer? while matching: its place among the siblings with the same key
---@field is_named boolean
---@field title string
---@field line integer
---@field locals table<string, true>? those that exist once in each call; nil if no function is nested in it
---@field parent integer an index into the same list, or 0 for the file's top level
---@field lineage integer stays the same from one version of the file to the next
---@field parent_lineage integer
---@field changed_in integer the version of the file in which its body last changed
---@field is_unused boolean? once deleted: no closure of it was left at the last save
---@field earlier reload.Function? while matching: the old function that it is

local native = require("reload.native")

local matching = {}

---@param list reload.Function[]
---@param key_of fun(entry: reload.Function): any?
---@return table<any, reload.Function[]>
local function group(list, key_of)
  local groups = {}
  for _, entry in ipairs(list) do
    local key = key_of(entry)
    local members = groups[key]
    if members then members[#members + 1] = entry elseif key then groups[key] = { entry } end
  end
  return groups
end

local function by_label(entry) return entry.label end
local function by_loose_label(entry) return entry.loose_label end
local function by_body(entry) return entry.body end
local function by_label_and_body(entry) return entry.label * 31 + entry.body end
local function by_loose_label_and_body(entry) return entry.loose_label * 31 + entry.body end
local function by_name(entry) return entry.is_named and entry.label or nil end

-- Each rule is given the old and the new functions that share a key, and says how many to pair in order.

local function if_alone(old, new)
  return #old == 1 and #new == 1 and 1 or 0
end

-- With like neighbours, one that has moved as well as changed may as well be one deleted and another added.
local function if_alone_in_place(old, new)
  return #old == 1 and #new == 1 and old[1].rank == new[1].rank and 1 or 0
end

local function as_many_as_possible(old, new)
  return math.min(#old, #new)
end

-- Neighbours under one label, of which at most one was edited where it stands.
local function if_one_edit(old, new)
  if #old ~= #new then return 0 end
  local edits = 0
  for i = 1, #old do
    if old[i].body ~= new[i].body then edits = edits + 1 end
  end
  return edits <= 1 and #old > 1 and #old or 0
end

-- A name outweighs a body, since two functions may swap bodies. A call's text does not, since its arguments
-- are edited all the time.
local AMONG_SIBLINGS = {
  { by_label, if_one_edit },
  { by_label_and_body, as_many_as_possible },
  { by_name, if_alone_in_place },
  { by_loose_label_and_body, if_alone },
  { by_label, if_alone_in_place },
  { by_body, if_alone },
  { by_loose_label, if_alone_in_place },
}
local AMONG_DELETED = { { by_label_and_body, if_alone }, { by_name, if_alone } }
local ANYWHERE = { { by_label_and_body, if_alone } }

local function rank(siblings, key_of)
  for _, members in native.next, group(siblings, key_of) do
    for place, entry in ipairs(members) do entry.rank = place end
  end
end

local function unpaired(list, taken)
  local left = {}
  for _, entry in ipairs(list) do
    if not taken[entry] and not entry.earlier then left[#left + 1] = entry end
  end
  return left
end

---@param taken table<reload.Function, boolean> old functions that are paired, or that must not be
local function apply(rules, all_old, all_new, taken)
  local old_list, new_list = all_old, all_new
  for _, rule in ipairs(rules) do
    old_list, new_list = unpaired(old_list, taken), unpaired(new_list, taken)
    if #old_list == 0 or #new_list == 0 then return end
    local key_of, count_pairs = rule[1], rule[2]
    if count_pairs == if_alone_in_place then
      rank(all_old, key_of)
      rank(all_new, key_of)
    end
    local old_groups = group(old_list, key_of)
    for key, new in native.next, group(new_list, key_of) do
      local old = old_groups[key]
      local count = old and count_pairs(old, new) or 0
      for i = 1, count do new[i].earlier = old[i] end
      -- Of identical twins that outnumber their matches, nobody can say which was the one edited.
      for i = 1, count > 0 and #old or 0 do taken[old[i]] = true end
    end
  end
end

-- Most of a file is as it was, and needs no rules.
local function pair_if_unchanged(old_list, new_list, taken)
  if #old_list ~= #new_list then return false end
  for i, old in ipairs(old_list) do
    if old.label ~= new_list[i].label or old.body ~= new_list[i].body then return false end
  end
  for i, old in ipairs(old_list) do new_list[i].earlier, taken[old] = old, true end
  return true
end

-- Matching sees renamed locals under their old names.
local function swap_names(functions)
  for _, entry in ipairs(functions) do
    local other = entry.as_before
    if other then
      entry.label, entry.loose_label, entry.body, other.label, other.loose_label, other.body =
        other.label, other.loose_label, other.body, entry.label, entry.loose_label, entry.body
    end
  end
end

---Gives each new function a lineage: that of the old function it is, or else a new one.
---@param file reload.Code
---@param functions reload.Function[] of the new text, parents before their children
function matching.assign_lineages(file, functions)
  swap_names(functions)
  local function by_parent_lineage(entry) return entry.parent_lineage end
  local old_children = group(file.functions, by_parent_lineage)
  local deleted_children = group(file.deleted, by_parent_lineage)
  local new_children = group(functions, function(entry) return entry.parent end)
  local taken = {}

  local function match_children(index, lineage)
    local children = new_children[index]
    if not children or pair_if_unchanged(old_children[lineage] or {}, children, taken) then return end
    apply(AMONG_SIBLINGS, old_children[lineage] or {}, children, taken)
    apply(AMONG_DELETED, deleted_children[lineage] or {}, children, taken)
  end

  match_children(0, 0)
  for index, entry in ipairs(functions) do
    if entry.earlier then match_children(index, entry.earlier.lineage) end
  end
  apply(ANYWHERE, file.functions, functions, taken) -- moved into another function, unchanged
  swap_names(functions)

  for _, entry in ipairs(functions) do
    local earlier = entry.earlier
    if not earlier then file.last_lineage = file.last_lineage + 1 end
    entry.lineage = earlier and earlier.lineage or file.last_lineage
    entry.parent_lineage = entry.parent == 0 and 0 or functions[entry.parent].lineage
    entry.earlier, entry.as_before = nil, nil
  end
end

return matching
