-- A grip whose options are edited is changed in place, so that it goes on holding what it holds now, and keeps its
-- subscribers.

local native = require("reload.native")

local grips = {}

---@class reload.GripCall fingerprints of the arguments of `:grab`
---@field sides integer the joint, and the body or character that it holds
---@field options table<any, integer> each option; a point of the world counts as `point`

local function is_object(target) return getmetatable(target) == "body" or getmetatable(target) == "character" end

local function options_of(target, options)
  options = type(options) == "table" and native.copy(options) or { options }
  if not is_object(target) then
    options[#options + 1], options.point = options.point, target -- both at once are for `:grab` to refuse
  end
  return options
end

---@return reload.GripCall
function grips.describe(stand_ins, joint, target, options)
  local call = { sides = native.fingerprint({ joint, is_object(target) and target }, stand_ins), options = {} }
  for key, value in native.next, options_of(target, options) do
    call.options[key] = native.fingerprint(value, stand_ins)
  end
  return call
end

---Sets the options that have changed. False if it has to be made anew.
---@param grip sinew.Grip
---@param was reload.GripCall
---@param now reload.GripCall
---@return boolean
function grips.edit(grip, was, now, target, options)
  if was.sides ~= now.sides or not grip.alive then return false end
  options = options_of(target, options)
  return (pcall(function()
    for _, listed in ipairs { was.options, now.options } do
      for key in pairs(listed) do
        if was.options[key] ~= now.options[key] then grip[key] = options[key] end
      end
    end
  end))
end

return grips
