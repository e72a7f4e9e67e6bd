-- What the hero and the guards share: they run, punch, reel from a blow, fall and get up.
local dungeon = require("dungeon")

local LANDS_AT, REACH = 0.27, 1.3 -- seconds into the punch, and metres
local STAGGERING_BLOW, FELLING_BLOW = 70, 330 -- newton seconds

local boxer = {}

local moves = sinew.state_machine("boxer", {
  params = { speed = 0 },
  start = "move",
  states = {
    move = { blend = { by = "speed", { 0, "idle" }, { 1.4, "walk" }, { 4.5, "run" } } },
    punch = { clip = "punch", loop = false, on_enter = function(self) self.data.has_swung = false end },
    get_up = { get_up = { face_up = "get_up_back", face_down = "get_up_front" } },
  },
  transitions = {
    { from = { "move", "punch" }, to = "get_up", fade = 0.4,
      when = function(self) return self.stance == "down" and self.settled end },
    { from = "move", to = "punch", trigger = "punch" },
    { from = { "punch", "get_up" }, to = "move", at_end = true },
  },
})

---@param node sinew.SceneNode where it stands; its property `hits` is how many blows fell it
---@param color sinew.Color
---@return sinew.Character
function boxer.new(node, color)
  return sinew.character{
    name = node.name, model = require("sinew.mannequin"), machine = moves, feet = true, balance = true, color = color,
    position = node.position, rotation = node.rotation, data = { hits = node.properties.hits or 4, taken = 0 },
  }
end

---@param self sinew.Character
---@param other sinew.Character
local function strike(self, other)
  local offset = other.position - self.position
  if offset:length() > REACH or offset:dot(self.rotation * { 0, 0, 1 }) < 0 then return end
  other.data.taken = other.data.taken + 1
  local force = other.data.taken % other.data.hits == 0 and FELLING_BLOW or STAGGERING_BLOW
  local chest = other:joint("chest")
  other:apply_impulse(offset:horizontal():normalized() * force, chest)
  dungeon.sparks:burst(25, chest)
end

---@param self sinew.Character
---@param foes sinew.Character[]
function boxer.update(self, foes)
  self.params.speed = self.walk_velocity:length()
  if self.state == "punch" and self.state_time >= LANDS_AT and not self.data.has_swung then
    self.data.has_swung = true
    for _, other in ipairs(self.stance == "steady" and foes or {}) do strike(self, other) end
  end
end

return boxer
