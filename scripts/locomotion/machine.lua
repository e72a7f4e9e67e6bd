-- The states of sinew.locomotion. Its update decides, and tells the machine through parameters and triggers.

---@param character sinew.Character
---@return boolean
local function has_landed(character) return character.grounded and character.vertical_speed <= 1 end

---@param clips table<string, string?>
---@return table<string, sinew.State>
local function states_for(clips)
  local states = {
    move = { blend = { by = "speed", smoothing = 0.12, { 0, clips.idle }, { 1.4, clips.walk }, { 4.5, clips.run } } },
    air = { clip = clips.fall },
    land = clips.land and { clip = clips.land, speed = 1.3 },
    -- The update plays the part of the climb that the ledge needs.
    mantle = clips.mantle and { clip = clips.fall, balance = false },
  }
  if clips.crouch and clips.crouch_walk then
    states.crouch = { blend = { by = "speed", smoothing = 0.2, { 0, clips.crouch }, { 1.2, clips.crouch_walk } } }
  end
  for _, move in ipairs{ "turn", "plant" } do
    states[move .. "_left"] = clips[move] and { clip = clips[move], loop = false }
    states[move .. "_right"] = clips[move] and { clip = clips[move], loop = false, mirror = true }
  end
  return states
end

local UPRIGHT = { "move", "land", "turn_left", "turn_right", "plant_left", "plant_right" }

---@type sinew.Transition[]
local TRANSITIONS = {
  { from = { "air", "crouch", table.unpack(UPRIGHT) }, to = "mantle", trigger = "mantle" },
  { from = { "crouch", table.unpack(UPRIGHT) }, to = "air", when = { "airborne", "==", true }, fade = 0.2 },
  { from = { "mantle", table.unpack(UPRIGHT) }, to = "crouch", when = { "crouched", "==", true }, fade = 0.2 },
  { from = "air", to = "crouch", when = { { "crouched", "==", true }, has_landed } },
  { from = "air", to = "land", when = { { "speed", "<", 0.5 }, { "fall", ">", 3 }, has_landed }, fade = 0.06 },
  { from = "air", to = "move", when = has_landed, fade = 0.12 },
  { from = "crouch", to = "move", when = { "crouched", "==", false }, fade = 0.25 },
  { from = { "move", "land" }, to = "turn_left", trigger = "turn_left", fade = 0.08 },
  { from = { "move", "land" }, to = "turn_right", trigger = "turn_right", fade = 0.08 },
  { from = "move", to = "plant_left", trigger = "plant_left", fade = 0.08 },
  { from = "move", to = "plant_right", trigger = "plant_right", fade = 0.08 },
  { from = "land", to = "move", when = { "speed", ">", 0.5 }, fade = 0.25 },
  { from = "land", to = "move", at_end = true },
  { from = { "turn_left", "turn_right", "plant_left", "plant_right", "mantle" }, to = "move", trigger = "walk_on" },
}

---A copy of a transition for the states that there are, or nil if it has none.
---@param transition sinew.Transition
---@param states table<string, sinew.State>
---@return sinew.Transition?
local function among(transition, states)
  local copy, from = {}, transition.from
  for key, value in pairs(transition) do copy[key] = value end
  copy.from = {}
  for _, name in ipairs(type(from) == "table" and from or { from }) do
    if states[name] then table.insert(copy.from, name) end
  end
  return states[copy.to] and #copy.from > 0 and copy or nil
end

---@param clips table<string, string?>
---@param extra sinew.LocomotionMachine
---@return sinew.MachineDefinition definition
---@return table<string, sinew.State> own the states that the update is in charge of
return function(clips, extra)
  local own, states, transitions = states_for(clips), {}, {}
  local params = { speed = 0, fall = 0, airborne = false, crouched = false }
  for name, value in pairs(extra.params or {}) do params[name] = value end
  for _, source in ipairs{ own, extra.states or {} } do
    for name, state in pairs(source) do states[name] = state end
  end
  for _, transition in ipairs(extra.transitions or {}) do table.insert(transitions, transition) end
  for _, transition in ipairs(TRANSITIONS) do transitions[#transitions + 1] = among(transition, own) end
  return { params = params, start = "move", states = states, transitions = transitions, layers = extra.layers }, own
end
