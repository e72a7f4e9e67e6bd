-- Makes any character file fit to play: finds its clips by name, sizes it and turns it to the front.
local locomotion = require("sinew.locomotion")
local mannequin = require("sinew.mannequin")

-- Patterns for each clip's name in lower case, the best first.
local NAMES = {
  idle = { "^idle", "idle" },
  walk = { "^walk", "walk" },
  run = { "^run", "^jog", "run", "jog", "sprint" },
  fall = { "^fall", "jump.?loop", "jump.?idle", "jump" },
  get_up_back = { "get.?up.?back", "get.?up", "lie.?stand.?up" },
  get_up_front = { "get.?up.?front" },
}

---Of several matches the shortest is the plainest: "Idle", not "Idle_Talking".
---@param names string[]
---@param patterns string[]
---@return string?
local function find_clip(names, patterns)
  for _, pattern in ipairs(patterns) do
    local best
    for _, name in ipairs(names) do
      if name:match("[^|]*$"):lower():find(pattern) and (not best or #name < #best) then best = name end
    end
    if best then return best end
  end
end

---@param model sinew.Model
---@return number
local function scale_of(model)
  local longest = math.max(model.size:unpack())
  return longest > 0 and (longest < 0.5 or longest > 3.5) and 1.8 / longest or 1
end

---The quarter turns that bring a humanoid's left side to +X.
---@param model sinew.Model
---@return number
local function yaw_of(model)
  local joints, rest = model.humanoid, model:sample()
  if not joints then return 0 end
  local left = rest[joints.thigh_l].position - rest[joints.thigh_r].position
  return math.floor(math.atan(left.z, left.x) / (math.pi / 2) + 0.5) * math.pi / 2
end

---@param path string? the mannequin, without one
---@return sinew.Model model
---@return table<string, string?> clips its own names for those in NAMES and in locomotion.CLIPS
return function(path)
  local model = path and sinew.model(path) or mannequin
  if #model.joints == 0 then error(model.name .. " has no skeleton, so it cannot be a character", 0) end
  model = sinew.model(model, { scale = scale_of(model), yaw = yaw_of(model) })

  local clips, lacking = {}, {}
  for wanted, patterns in pairs(NAMES) do clips[wanted] = find_clip(model.clips, patterns) end
  for _, wanted in ipairs{ "idle", "walk", "run", "fall" } do
    if not clips[wanted] then
      table.insert(lacking, wanted)
      clips[wanted] = model.humanoid and wanted or model.clips[1]
    end
  end
  if not clips.idle then error(model.name .. " has no clips, and only a humanoid can borrow the mannequin's", 0) end
  if not model.humanoid then return model, clips end

  -- The other moves are timed to the mannequin's clips, so those are borrowed under names of their own.
  local borrowed = {}
  for _, wanted in ipairs(locomotion.CLIPS) do
    if not clips[wanted] then
      clips[wanted] = path and "mannequin " .. wanted or wanted
      borrowed[wanted] = clips[wanted]
    end
  end
  return path and sinew.model(model, { clips = { { mannequin, only = lacking, as = borrowed } } }) or model, clips
end
