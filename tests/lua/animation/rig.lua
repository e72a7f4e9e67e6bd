-- A three-joint model whose poses can be read at a glance: each clip slides "dial" along X, and "hand" along Y.
local rig = {}

local function slide(duration, from, to)
  return { times = { 0, duration }, positions = { from, to } }
end

---A clip that holds both at a value, or moves them to `to`.
function rig.clip(duration, from, to, events)
  to = to or from
  return { duration = duration, events = events, tracks = {
    dial = slide(duration, { from, 0, 0 }, { to, 0, 0 }), hand = slide(duration, { 0, from, 0 }, { 0, to, 0 }) } }
end

---A clip whose root goes forwards, and turns about Y.
function rig.travel(duration, metres, turn)
  local root = slide(duration, { 0, 0, 0 }, { 0, 0, metres })
  root.rotations = { sinew.quat(), sinew.quat.axis_angle({ 0, 1, 0 }, turn or 0) }
  return { duration = duration, tracks = { root = root } }
end

function rig.model(clips)
  return sinew.model{ clips = clips, joints = {
    { name = "root" }, { name = "dial", parent = "root" }, { name = "hand", parent = "root" } } }
end

function rig.character(clips, machine, root_motion)
  return sinew.character{ model = rig.model(clips), machine = machine and sinew.state_machine("test", machine),
                          controller = false, root_motion = root_motion }
end

function rig.dial(character) return character:joint("dial").x - character.position.x end
function rig.hand(character) return character:joint("hand").y end

---A list that fills with the names of the character's clip events.
function rig.listen(character)
  local heard = {}
  character:on("event", function(_, name) heard[#heard + 1] = name end)
  return heard
end

---A biped that lifts each foot once a stride. `first` is the phase of a stride at which its left foot lands.
function rig.gait(duration, first, strides)
  local tracks, keys = {}, 60 * (strides or 1)
  for side, x in pairs{ foot_l = 0.1, foot_r = -0.1 } do
    local track = { times = {}, positions = {} }
    for key = 0, keys do
      local phase = (key / 60 - first + (x < 0 and 0.5 or 0)) % 1
      local lift = phase > 0.5 and 0.3 * math.sin(2 * math.pi * (phase - 0.5)) or 0
      track.times[key + 1] = duration * key / keys
      track.positions[key + 1] = { x, lift - 1, math.abs(phase - 0.5) * 1.2 - 0.3 }
    end
    tracks[side] = track
  end
  return { duration = duration, tracks = tracks }
end

function rig.biped(clips)
  return sinew.model{ clips = clips, joints = {
    { name = "hips", position = { 0, 1, 0 } },
    { name = "foot_l", parent = "hips", position = { 0.1, -1, 0 } },
    { name = "foot_r", parent = "hips", position = { -0.1, -1, 0 } } } }
end

return rig
