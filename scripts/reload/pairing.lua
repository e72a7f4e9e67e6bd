-- Decides which table or closure of the new run is which of the last run: by the names that lead to it, and in a
-- list or a set, by its `name`, its `id` or its likeness.

local code = require("reload.code")
local native = require("reload.native")
local slots = require("reload.slots")
local state = require("reload.state")

local each, is_index = native.next, slots.is_index
local pairing = {}

---@class reload.Pair
---@field was table|function the live one
---@field now table|function
---@field parent reload.Pair? the first that was found to hold it
---@field key any under which the parent holds it
---@field title string? for one that has no parent
---@field target table? the live table that its changes go to
---@field rivals integer?
---@field likeness number?

---@class reload.Pairing
---@field old reload.Baseline
---@field new reload.Baseline
---@field old_of table from what the new run built to its counterpart
---@field new_of table the reverse
---@field pairs reload.Pair[] parents before their children
---@field old_key fun(now: any, key: any): any the key of the last run's that a key of `now` is

---@param self reload.Pairing
local function could_pair(self, was, now)
  return self.old[was] and self.new[now] and not self.new_of[was] and not self.old_of[now]
    and type(was) == type(now) and (type(was) == "table" or code.are_kin(was, now))
end

local function is_coroutine(value)
  if type(value) ~= "function" then return type(value) == "thread" end
  local name, wrapped = debug.getupvalue(value, 1)
  return name == "" and type(wrapped) == "thread"
end

---Whether both runs gave the same value.
---@param self reload.Pairing
function pairing.is_same(self, was, now)
  local kind = type(now)
  if kind ~= type(was) then return false end
  if kind == "number" then return slots.are_identical(was, now) end
  if kind == "userdata" then return was == now or io.type(was) ~= nil and io.type(now) ~= nil end
  if rawequal(was, now) or self.old_of[now] ~= nil then return rawequal(was, self.old_of[now] or now) end
  -- A coroutine is live state, and stays unless it was made of something else.
  return is_coroutine(was) and is_coroutine(now) and state.coroutines[was] == state.coroutines[now]
end
local is_same = pairing.is_same

-- Whether the two runs built the same thing, down to what has been paired already, or else a few levels.
---@param self reload.Pairing
local function is_alike(self, was, now, depth)
  if not could_pair(self, was, now) then return is_same(self, was, now) end
  if depth == 0 then return true end
  local old, new, unmatched = self.old[was], self.new[now], 0
  for key, value in each, new do
    if self.new[key] then
      unmatched = unmatched + 1
    elseif not is_alike(self, old[key], value, depth - 1) then
      return false
    end
  end
  for key in each, old do
    if self.old[key] then unmatched = unmatched - 1 elseif new[key] == nil then return false end
  end
  return unmatched == 0
end

local ALIKE_DEPTH = 3

-- From 0, for nothing in common, to 1. The same key with another value counts a half, unless that is other code.
---@param self reload.Pairing
local function likeness(self, was, now)
  local old, new, score, count = self.old[was], self.new[now], 0, 0
  for key, value in each, new do
    local earlier = old[key]
    count = count + 1
    if is_alike(self, earlier, value, 1) then
      score = score + 1
    elseif rawequal(key, slots.METATABLE) then
      return 0
    elseif earlier ~= nil then
      score = score + ((type(value) == "function" or key == "name") and 0 or 0.5)
    end
  end
  for key in each, old do count = count + (new[key] == nil and 1 or 0) end
  return count == 0 and 1 or score / count
end

pairing.likeness = likeness

-- Enough for any honest alias, and it keeps two tangled graphs from being compared pair by pair.
local MAX_CANDIDATES = 4

-- Every pair that the same chain of names leads to in both runs.
---@param self reload.Pairing
---@param seeds reload.Pair[]
local function find_candidates(self, seeds)
  local candidates, of, new = {}, {}, self.new
  local function propose(candidate)
    local was, now = candidate.was, candidate.now
    local of_was, of_now = of[was] or {}, of[now] or {}
    for _, known in ipairs(of_now) do
      if rawequal(known.was, was) then return end
    end
    if #of_was < MAX_CANDIDATES and #of_now < MAX_CANDIDATES then
      of[was], of[now] = of_was, of_now
      candidates[#candidates + 1], of_was[#of_was + 1] = candidate, candidate
      if not rawequal(was, now) then of_now[#of_now + 1] = candidate end
    end
  end

  for _, seed in ipairs(seeds) do
    if could_pair(self, seed.was, seed.now) then propose(seed) end
  end
  for _, parent in ipairs(candidates) do
    local old, keys = self.old[parent.was], nil
    for key, value in each, new[parent.now] do
      if new[value] and not is_index(key) and not new[key] then
        local was = old[self.old_key(parent.now, key)]
        local known = of[value] and of[value][1]
        if not (known and rawequal(known.was, was)) and could_pair(self, was, value) then
          keys = keys or {}
          keys[key] = { was = was, now = value, parent = parent, key = key }
        end
      end
    end
    if keys then
      for _, candidate in pairs(keys) do propose(candidate) end
    end
  end
  return candidates, of
end

-- Changing `current = levels.a` to `levels.b` proposes the old a for the new b. Such a pair has more rivals
-- than the true ones, or less in common.
---@param self reload.Pairing
---@param seeds reload.Pair[]
local function pair_by_name(self, seeds)
  local candidates, of = find_candidates(self, seeds)
  local contested = {}
  local function accept(candidate)
    if self.new_of[candidate.was] or self.old_of[candidate.now] then return end
    self.new_of[candidate.was], self.old_of[candidate.now] = candidate.now, candidate.was
    self.pairs[#self.pairs + 1] = candidate
  end

  for _, candidate in ipairs(candidates) do
    candidate.rivals = #of[candidate.was] + #of[candidate.now] - 2
    if candidate.rivals == 0 then
      accept(candidate)
    else
      contested[#contested + 1] = candidate
    end
  end
  for _, candidate in ipairs(contested) do candidate.likeness = likeness(self, candidate.was, candidate.now) end
  table.sort(contested, function(a, b)
    if a.rivals ~= b.rivals then return a.rivals < b.rivals end
    return a.likeness > b.likeness
  end)
  for _, candidate in ipairs(contested) do accept(candidate) end
end

local NONE = {}

-- The items and keys of a table that the run built and that have no counterpart yet, in order.
local function unpaired_members(copy, baseline, taken)
  local members
  for key, value in each, copy do
    local member = baseline[key] and not taken[key] and key
      or baseline[value] and not taken[value] and is_index(key) and value
    if member then
      members = members or {}
      members[key] = member
    end
  end
  if not members then return NONE, NONE end
  local list, keys = {}, {}
  for key, value in pairs(members --[[@as table]]) do
    if not keys[value] then list[#list + 1], keys[value] = value, key end
  end
  return list, keys
end

local function by_field(baseline, members, field)
  local found = {}
  for _, member in ipairs(members) do
    local label = type(member) == "table" and baseline[member][field]
    if label and (type(label) == "string" or math.type(label) == "integer") then
      found[label] = found[label] == nil and member
    end
  end
  return found
end

-- Beyond this many comparisons, records are taken to be in the order that they had.
local MAX_COMPARISONS = 40000

---@param self reload.Pairing
---@param match fun(was: any, now: any)
local function match_by_likeness(self, olds, news, match)
  local choices, reach = {}, math.max(MAX_COMPARISONS // (2 * math.max(#news, 1)), 1)
  for j, now in ipairs(news) do
    for i = math.max(j - reach, 1), math.min(j + reach, #olds) do
      local score = could_pair(self, olds[i], now) and likeness(self, olds[i], now)
      if score and (score >= 0.5 or type(now) == "function") then
        choices[#choices + 1] = { was = olds[i], now = now, score = score, distance = math.abs(i - j) }
      end
    end
  end
  table.sort(choices, function(a, b)
    if a.score ~= b.score then return a.score > b.score end
    return a.distance < b.distance
  end)
  for _, choice in ipairs(choices) do match(choice.was, choice.now) end
end

---@param self reload.Pairing
---@param parent reload.Pair
---@param seeds reload.Pair[]
local function match_members(self, parent, seeds)
  local news, keys = unpaired_members(self.new[parent.now], self.new, self.old_of)
  if #news == 0 then return end
  local olds = unpaired_members(self.old[parent.was], self.old, self.new_of)
  local taken = {}
  local function match(was, now)
    if taken[was] or taken[now] or not could_pair(self, was, now) then return end
    taken[was], taken[now] = true, true
    seeds[#seeds + 1] = { was = was, now = now, parent = parent, key = keys[now] }
  end
  local function match_by(field)
    local old_members = by_field(self.old, olds, field)
    for label, now in pairs(by_field(self.new, news, field)) do
      if now and old_members[label] then match(old_members[label], now) end
    end
  end
  local function left(members)
    local list = {}
    for _, member in ipairs(members) do list[#list + 1] = not taken[member] and member or nil end
    return list
  end

  match_by("name")
  olds, news = left(olds), left(news)
  local head, shorter = 0, math.min(#olds, #news)
  while head < shorter and is_alike(self, olds[head + 1], news[head + 1], ALIKE_DEPTH) do
    head = head + 1
    match(olds[head], news[head])
  end
  for tail = 0, shorter - head - 1 do
    if not is_alike(self, olds[#olds - tail], news[#news - tail], ALIKE_DEPTH) then break end
    match(olds[#olds - tail], news[#news - tail])
  end
  match_by("id")
  match_by_likeness(self, left(olds), left(news), match)
end

-- What a set or an index holds under a key that has been paired.
---@param self reload.Pairing
---@param parent reload.Pair
local function match_values_of_keys(self, parent, seeds)
  local old = self.old[parent.was]
  for key, value in pairs(self.new[parent.now]) do
    local was = self.new[key] and self.old_of[key] and old[self.old_of[key]]
    if was and could_pair(self, was, value) then
      seeds[#seeds + 1] = { was = was, now = value, parent = parent, key = key }
    end
  end
end

local function has_built_key(self, copy)
  for key, value in each, copy do
    if self.new[key] and self.new[value] and not rawequal(key, value) then return true end
  end
end

---Pairs the seeds, and all that they lead to.
---@param self reload.Pairing
---@param seeds reload.Pair[]
function pairing.extend(self, seeds)
  local keyed = {}
  while #seeds > 0 do
    local first = #self.pairs + 1
    pair_by_name(self, seeds)
    seeds = {}
    for _, parent in ipairs(keyed) do match_values_of_keys(self, parent, seeds) end
    keyed = {}
    for i = first, #self.pairs do
      local parent = self.pairs[i]
      if type(parent.now) == "table" then
        match_members(self, parent, seeds)
        if has_built_key(self, self.new[parent.now]) then keyed[#keyed + 1] = parent end
      end
    end
    if #seeds == 0 then
      for _, parent in ipairs(keyed) do match_values_of_keys(self, parent, seeds) end
      keyed = {}
    end
  end
end

---@param old reload.Baseline
---@param new reload.Baseline
---@return reload.Pairing
function pairing.new(old, new, old_key)
  return { old = old, new = new, old_of = {}, new_of = {}, pairs = {}, old_key = old_key }
end

return pairing
