-- Follows the values that an edit has changed through the texts of a game's functions: through locals, arguments and
-- results, to the fields and variables that outlast a call. It goes by names, so the heap has the last word.

local code = require("reload.code")
local native = require("reload.native")
local slots = require("reload.slots")
local state = require("reload.state")

local each = native.next
local flows = {}

local globals, MAX_STEPS, FEW_WORDS = _G, 3, 8
local OUTLASTS_CALL = { field = true, variable = true, limit = true }

---@class reload.Carrier a name under which a changed value may be read
---@field change reload.Change
---@field is_variable boolean? nil if it may be a field as well
---@field file_id integer? where it is in scope, unless that is everywhere
---@field function_offset integer? likewise
---@field is_plain boolean whether it has the value as it is
---@field is_shared boolean? whether it is the very list that was changed
---@field is_direct boolean? whether it is the value's own name
---@field is_a_guess boolean? whether it came through a call that several functions could have taken

---@class reload.Store: reload.Flow
---@field file reload.Code
---@field change reload.Change
---@field is_direct boolean?
---@field is_a_guess boolean?

local function add(carriers, word, carrier)
  carriers[word] = carriers[word] or {}
  table.insert(carriers[word], carrier)
end

-- An item of a list is read under the name of the list.
---@param change reload.Change
local function add_change(carriers, change)
  local pair, key = change.pair, change.key
  while type(key) ~= "string" and pair.parent do pair, key = pair.parent --[[@as reload.Pair]], pair.key end
  local is_reference = change.is_code or slots.is_holder(change.was) or slots.is_holder(change.now)
  if type(key) ~= "string" or is_reference and not (change.was and change.now and key == change.key) then return end
  local is_local = type(pair.now) == "function"
  add(carriers, key, {
    change = change, is_variable = is_local or rawequal(pair.now, globals), is_direct = true,
    file_id = is_local and code.file_of(native.tag_of(pair.now)) or nil, is_plain = key == change.key,
    is_shared = key ~= change.key,
  })
end

local function may_have_any(text, carriers)
  local count = 0
  for word in each, carriers do
    count = count + 1
    if count > FEW_WORDS or text:find(word, 1, true) then return true end
  end
end

-- By the last word of their names. A class that is called hands its arguments to a constructor.
local function index_functions()
  local index = {}
  for _, file in pairs(state.codes) do
    for _, entry in ipairs(file.functions) do
      if entry.is_named and entry.offset then
        local class, name = entry.title:match("([%w_]-)[.:]?([%w_]*)$")
        add(index, name, { file, entry })
        if name == "new" or name:find("^init") then add(index, class, { file, entry }) end
      end
    end
  end
  return index
end

-- A call such as `Entity.initialize(self, hp)` says which of the functions of that name it means.
---@param flow reload.Flow
local function callees_of(flow, functions)
  local all, named = functions[flow.name] or {}, {}
  for _, callee in ipairs(flow.receiver and all or {}) do
    if callee[2].title:match("([%w_]+)[.:][%w_]+$") == flow.receiver then named[#named + 1] = callee end
  end
  return named[1] and named or all
end

---@param flow reload.Flow
local function parameter_of(file, entry, flow)
  local has_self = entry.title:find(":") or file.text:match("%b()", entry.offset + 1):find("^%(%s*self%f[^%w_]")
  local passes_self = has_self and not flow.is_method_call and entry.title:match("[%w_]*$") == flow.name
  local position = flow.position - (passes_self and 1 or 0)
  if position == 0 then return nil end
  for name in file.text:match("%b()", entry.offset + 1):gmatch("[%w_]+") do
    position = position - (name == "self" and 0 or 1)
    if position == 0 then return name end
  end
end

---@param merge reload.Merge
---@return reload.Store[]
function flows.find_stores(merge)
  local stores, carriers, functions = {}, {}, nil
  for _, change in ipairs(merge.changes) do add_change(carriers, change) end
  for _ = 1, MAX_STEPS do
    local onward = {}
    local function pass_on(file, flow, carrier)
      local change, is_plain = carrier.change, flow.is_plain and carrier.is_plain
      local is_shared = carrier.is_shared and flow.is_plain
      if slots.is_holder(change.was) and not is_plain then return end
      local function add_store(home)
        local store = native.copy(flow)
        store.file, store.change, store.is_plain, store.is_direct = home, change, is_plain, carrier.is_direct
        stores[#stores + 1], store.is_a_guess = store, carrier.is_a_guess
        return store
      end
      if not is_shared and (OUTLASTS_CALL[flow.kind] or flow.is_captured) then add_store(file) end
      local function add_variable(name, home, offset, is_a_guess)
        local variable = { change = change, is_variable = true, file_id = home.id, function_offset = offset }
        variable.is_plain, variable.is_shared = is_plain, is_shared
        variable.is_a_guess = is_a_guess or carrier.is_a_guess
        if name then add(onward, name, variable) end
      end
      if flow.kind == "local" then
        add_variable(flow.name, file, flow.function_offset)
      elseif flow.kind == "return" and carrier.is_direct then
        functions = functions or index_functions()
        local is_unique = #(functions[flow.name] or {}) == 1
        if is_unique then add(onward, flow.name, { change = change, is_plain = false, is_shared = is_shared }) end
      elseif flow.kind == "argument" then
        functions = functions or index_functions()
        local callees = callees_of(flow, functions)
        for _, callee in ipairs(callees) do
          local home, entry = callee[1], callee[2]
          local name = parameter_of(home, entry, flow)
          add_variable(name, home, entry.offset, #callees > 1)
          if name and is_plain then -- a closure may capture the parameter
            local store = add_store(home)
            store.name, store.line, store.function_offset, store.is_direct = name, entry.line, entry.offset, false
          end
        end
      end
    end
    local scoped = {}
    for word, list in each, carriers do
      scoped[word] = {}
      for _, carrier in ipairs(list) do add(scoped[word], carrier.function_offset or "anywhere", carrier) end
    end
    for _, file in pairs(state.codes) do
      local may_have = file.text and may_have_any(file.text, carriers)
      for _, flow in ipairs(may_have and native.flows(file.text, carriers) or {}) do
        for _, carrier in ipairs(scoped[flow.word][flow.function_offset] or scoped[flow.word].anywhere or {}) do
          if (carrier.file_id or file.id) == file.id and carrier.is_variable ~= not flow.reads_variable then
            pass_on(file, flow, carrier)
          end
        end
      end
    end
    carriers = onward
  end
  return stores
end

return flows
