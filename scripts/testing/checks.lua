-- The checks of the object that a test is given. The test runner adds the methods that drive the game.

local checks = {}

local vec3, quat = sinew.vec3, sinew.quat
local VEC3, QUAT = getmetatable(vec3(0, 0, 0)), getmetatable(quat())
local SHOWN_ENTRIES, SHOWN_DEPTH = 12, 3

---@param value any
---@param depth? integer
---@return string
local function show(value, depth)
  depth = depth or 1
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if type(value) ~= "table" then return tostring(value) end
  if depth > SHOWN_DEPTH then return "{...}" end
  local parts = {}
  for key, item in pairs(value) do
    if #parts == SHOWN_ENTRIES then
      parts[#parts + 1] = "..."
      break
    end
    local label = key == #parts + 1 and "" or type(key) == "string" and key .. " = " or "[" .. tostring(key) .. "] = "
    parts[#parts + 1] = label .. show(item, depth + 1)
  end
  return #parts == 0 and "{}" or "{ " .. table.concat(parts, ", ") .. " }"
end

---@param value any
---@param other any
---@return any # `value`, as a vec3 or a quat if `other` is one and it is a list that stands for one
local function like(value, other)
  if type(value) ~= "table" then return value end
  if getmetatable(other) == VEC3 and #value == 3 then return vec3(value[1], value[2], value[3]) end
  if getmetatable(other) == QUAT and #value == 4 then return quat(value[1], value[2], value[3], value[4]) end
  return value
end

---Compares two values, and tables entry by entry.
---@param matches fun(a: any, b: any): boolean compares what is not a table
---@param seen table<table, table>
---@return string? place where they first differ, or nil
---@return any? a what the first has there
---@return any? b what the second has
local function find_difference(a, b, matches, seen)
  a, b = like(a, b), like(b, a)
  if type(a) ~= "table" or type(b) ~= "table" then
    if matches(a, b) then return nil end
    return "", a, b
  end
  if a == b or seen[a] == b then return nil end
  seen[a] = b
  for side, keys in ipairs{ a, b } do
    for key in pairs(keys) do
      if side == 1 or a[key] == nil then
        local place, found, wanted = find_difference(a[key], b[key], matches, seen)
        if place then
          return (type(key) == "string" and "." .. key or "[" .. tostring(key) .. "]") .. place, found, wanted
        end
      end
    end
  end
  return nil
end

---@return number? # nil for values that have no distance
local function distance(a, b)
  if type(a) == "number" and type(b) == "number" then return math.abs(a - b) end
  if getmetatable(a) == VEC3 and getmetatable(b) == VEC3 then return a:distance(b) end
  if getmetatable(a) == QUAT and getmetatable(b) == QUAT then return a:angle_to(b) end
  return nil
end

---Blames the line that called the check.
---@param message string
---@param place? string
---@param note? any
local function fail(message, place, note)
  if place and place ~= "" then message = "at " .. place .. ": " .. message end
  error(note ~= nil and tostring(note) .. ": " .. message or message, 3)
end

local function same(a, b) return a == b end

function checks:equal(actual, expected, note)
  if self ~= checks then fail("equal needs a colon: t:equal(a, b)") end
  local place, found, wanted = find_difference(actual, expected, same, {})
  if place then fail(("expected %s, got %s"):format(show(wanted), show(found)), place, note) end
end

function checks:near(actual, expected, tolerance, note)
  if self ~= checks then fail("near needs a colon: t:near(a, b, tolerance)") end
  if type(tolerance) ~= "number" or tolerance < 0 or tolerance ~= tolerance then
    fail("the tolerance must be a number, 0 or more, not " .. show(tolerance))
  end
  if actual == nil then fail(("expected %s, got nil"):format(show(expected)), nil, note) end
  local place, found, wanted = find_difference(actual, expected, function(a, b)
    local apart = distance(a, b)
    return a == b or (apart ~= nil and apart <= tolerance)
  end, {})
  if not place then return end
  local off = distance(found, wanted)
  fail(("expected %s within %g, got %s%s"):format(show(wanted), tolerance, show(found),
    off and (", which is %.3g off"):format(off) or ""), place, note)
end

function checks:fails(action, text)
  if self ~= checks or type(action) ~= "function" then fail("usage: t:fails(function() ... end, [text])") end
  local succeeded, problem = pcall(action)
  if succeeded then fail("expected an error" .. (text and " with " .. show(text) or "") .. ", and there was none") end
  local message = tostring(problem):gsub("\nstack traceback:.*", "")
  if text and not message:find(text, 1, true) then
    fail(("expected an error with %s, got %s"):format(show(text), show(message)))
  end
  return message
end

return checks
