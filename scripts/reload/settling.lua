-- The end of applying a run: one walk of the heap puts the live tables in the place of the run's own, and gives every
-- closure of an edited file its new code.

local closures = require("reload.closures")
local code = require("reload.code")
local native = require("reload.native")
local state = require("reload.state")
local titles = require("reload.titles")

local each = native.next
local settling = {}

-- Tables keep their identity, and so do closures whose code is as it was.
---@param merge reload.Merge?
local function replacements_for(merge)
  local replacements = {}
  for _, pair in ipairs(merge and merge.pairs or {}) do
    local was, now = pair.was, pair.now
    if native.tag_of(was) ~= native.tag_of(now) then
      replacements[was] = now
    elseif not rawequal(was, now) then
      replacements[now] = was
    end
  end
  for was, now in each, merge and merge.successors or {} do
    if not replacements[was] and not replacements[now] then replacements[was] = now end
  end
  return replacements
end

local function look_up(holder, name) return holder[name] end

-- Some class libraries copy a class's methods into each subclass or instance, where a new one would be missed.
---@param merge reload.Merge
---@param holders any[]
local function spread_new_methods(merge, holders)
  for _, added in ipairs(merge.new_methods) do
    local methods, own, file = {}, {}, code.file_of(native.tag_of(added.method))
    for name, method in each, added.class do
      if type(name) == "string" and type(method) == "function" then
        methods[#methods + 1] = name
        if code.file_of(native.tag_of(method)) == file then own[name] = method end
      end
    end
    for _, holder in ipairs(each(own) and holders or {}) do
      local has_copy = false
      if type(holder) == "table" and not merge.old[holder] and not merge.new[holder] then
        for name, method in each, own do has_copy = has_copy or rawequal(rawget(holder, name), method) end
      end
      local is_found, found = pcall(look_up, has_copy and holder or added.class, added.name)
      if has_copy and not (is_found and found ~= nil) then
        local has_all = true
        for _, name in ipairs(methods) do has_all = has_all and rawget(holder, name) ~= nil end
        if has_all then
          rawset(holder, added.name, added.method)
        else
          merge.report:warn("%s is new, and is missing from a table that has copies of the others: :rerun",
            added.title)
        end
      end
    end
  end
end

---@class reload.Settling
---@field run reload.Run
---@field files reload.Code[] those that have been edited
---@field dropped_files reload.Code[]
---@field old_file_cells table<lightuserdata, true>
---@field merge reload.Merge? unless only functions have changed

---@param job reload.Settling
local function survey(job, replacements)
  local wanted = { files = {}, roots = {}, sought = {}, memory = state, first = 1, last = 0 }
  for _, list in ipairs { job.files, job.dropped_files } do
    for _, file in ipairs(list) do wanted.files[file.id] = true end
  end
  for _, run in ipairs(state.runs) do
    for _, chunk in ipairs(run.chunks) do wanted.roots[#wanted.roots + 1] = chunk.window end
  end
  for _, watch in ipairs(state.watches) do wanted.roots[#wanted.roots + 1] = watch.action end
  if job.merge then
    wanted.first, wanted.last = job.run.spans[1], job.run.spans[#job.run.spans]
    wanted.sought = native.copy(job.merge.dropped)
    for _, member in ipairs(job.merge.members) do
      for _, held in ipairs { member.was, member.parent.was } do wanted.sought[held] = wanted.sought[held] or true end
    end
  end
  local found = { old_file_cells = job.old_file_cells, sought = wanted.sought }
  found.closures, found.threads, found.holders, found.in_game, found.holders_in_game =
    native.survey(replacements, wanted)
  return found
end

---@param job reload.Settling
---@param report reload.Report
local function warn_of_leftovers(job, found, report)
  for _, title in pairs(found.sought) do
    if title ~= true then report:warn("what the edit takes out of %s is still in use elsewhere: :rerun", title) end
  end
  for _, member in ipairs(job.merge and job.merge.members or {}) do
    if found.sought[member.parent.was] and not found.sought[member.was] then
      report:warn("the edit changes an item of %s that the game has finished with: :rerun",
        titles.of(member.parent) or "a list")
    end
  end
  for _, file in ipairs(job.dropped_files) do
    for i = 1, found.in_game do
      if code.file_of(native.tag_of(found.closures[i])) == file.id then
        report:warn("%s is no longer required, but the game still holds its functions: :rerun", file.name)
        break
      end
    end
  end
end

---@param job reload.Settling
---@param report reload.Report
---@return thread[] threads all that there are
---@return any[] holders of functions, in the game
function settling.settle(job, report)
  local merge, replacements = job.merge, replacements_for(job.merge)
  if merge then -- first, so that the walk follows the live values of variables
    local built = {}
    for holder in each, job.run.baseline do built[#built + 1] = type(holder) == "function" and holder or nil end
    closures.join_cells(built, merge.cells)
  end
  local found = survey(job, replacements)
  if merge then
    closures.join_cells(found.closures, merge.cells)
    spread_new_methods(merge, table.move(found.holders, 1, found.holders_in_game, 1, {}))
    for _, pair in ipairs(merge.pairs) do
      if replacements[pair.was] then native.take_serial(pair.now --[[@as function]], pair.was --[[@as function]]) end
    end
  end
  warn_of_leftovers(job, found, report)
  for _, file in ipairs(job.files) do
    local window
    for _, chunk in ipairs(job.run.chunks) do
      if chunk.code == file then window = chunk.window end
    end
    closures.upgrade(file, window, found, replacements, report)
  end
  native.swap(replacements, found.holders)
  return found.threads, table.move(found.holders, 1, found.holders_in_game, 1, {})
end

return settling
