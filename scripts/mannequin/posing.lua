-- Turns an animator's controls into the mannequin's joint rotations, and those into clips.
local curve = require("sinew.mannequin.curve")
local skeleton = require("sinew.mannequin.skeleton")

local vec3, quat, rad = sinew.vec3, sinew.quat, math.rad
local offset, rest = skeleton.offset, skeleton.rest
local X, Y, Z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)

local MAX_TOE_BEND = 78
local STRAIGHTEST = 0.9995 -- of a limb's length

---Controls are lists of numbers: metres in model space, and degrees. One for a limb ends in _l or _r.
---  hips                  x, y, z
---  pelvis, chest, head   lean forwards, lean right, turn left: each against the model, not its parent
---  foot                  x, lift, z of the floor under the flat foot's ankle; toes out; heel up (or, below
---                        zero, toes up); how much the toes stay level; knee out
---  arm                   swing forwards, spread, twist inwards, elbow
---  hand                  palm back, fingers curled
---  prop                  how much the hand is on the floor instead; its x, lift, z; fingers out
---@alias sinew.mannequin.Controls table<string, number[]>

local posing = {}

---@type sinew.mannequin.Controls
posing.STANDING = {
  hips = { 0, 0.976, 0 }, pelvis = { 1, 0, 0 }, chest = { 0, 0, 0 }, head = { 1, 0, 0 },
  foot_l = { 0.125, 0, -0.02, 9, 0, 1, 0 }, foot_r = { -0.125, 0, -0.02, 9, 0, 1, 0 },
  arm_l = { -4, 0, 12, 16 }, arm_r = { -4, 0, 12, 16 },
  hand_l = { 8, 18 }, hand_r = { 8, 18 },
  prop_l = { 0, 0, 0, 0, 0 }, prop_r = { 0, 0, 0, 0, 0 },
}

---Two bones, with what is needed to aim them.
---@param middle string
---@param tip string
local function limb(middle, tip)
  return {
    upper = offset[middle]:length(), lower = offset[tip]:length(),
    unaim_upper = quat.look(offset[middle], X):inverse(), unaim_lower = quat.look(offset[tip], X):inverse(),
  }
end

local SIDES = {}
for i, side in ipairs(skeleton.sides) do
  local s = side.suffix
  SIDES[i] = { sign = side.sign, leg = limb("shin" .. s, "foot" .. s), arm = limb("forearm" .. s, "hand" .. s) }
  SIDES[i].name = setmetatable({}, { __index = function(names, part)
    names[part] = part .. s
    return names[part]
  end })
end

---The rotations in model space that take a limb along `reach`, bending about an axis near `hinge`.
---@param bones table
---@param reach sinew.Vec3
---@param hinge sinew.Vec3
---@param way number 1 for a knee, -1 for an elbow
---@return sinew.Quat, sinew.Quat
local function bend(bones, reach, hinge, way)
  local direction = reach:normalized()
  local distance = math.min(reach:length(), STRAIGHTEST * (bones.upper + bones.lower))
  local along = (distance * distance + bones.upper * bones.upper - bones.lower * bones.lower) / (2 * distance)
  local aside = math.sqrt(math.max(bones.upper * bones.upper - along * along, 0))
  local outwards = direction:cross(hinge):normalized()
  local middle, axis = direction * along + outwards * (way * aside), outwards:cross(direction)
  return quat.look(middle, axis) * bones.unaim_upper, quat.look(direction * distance - middle, axis) * bones.unaim_lower
end

-- What the foot rolls over, from the ankle.
local BALL, HEEL = offset.toe_l, vec3(0, -0.06, -0.035)

---@param side table
---@param controls sinew.mannequin.Controls
---@param hips sinew.Vec3
---@param pelvis sinew.Quat
---@param rotations table<string, sinew.Quat>
local function pose_leg(side, controls, hips, pelvis, rotations)
  local name = side.name
  local x, lift, z, toes_out, heel_up, level_toes, knee_out = table.unpack(controls[name.foot])
  local heading = quat.axis_angle(Y, rad(side.sign * toes_out))
  local foot = heading * quat.axis_angle(X, rad(heel_up))
  local pivot = heel_up > 0 and BALL or HEEL
  local ankle = vec3(x, rest.foot_l.y + lift, z) + heading * pivot - foot * pivot
  local hinge = quat.axis_angle(Y, rad(side.sign * (0.8 * toes_out + knee_out))) * X
  local thigh, shin = bend(side.leg, ankle - hips - pelvis * offset[name.thigh], hinge, 1)
  rotations[name.thigh] = pelvis:inverse() * thigh
  rotations[name.shin] = thigh:inverse() * shin
  rotations[name.foot] = shin:inverse() * foot
  rotations[name.toe] = quat.axis_angle(X, -rad(math.min(math.max(heel_up, 0), MAX_TOE_BEND) * level_toes))
end

local WRIST_HEIGHT = 0.04 -- when the palm is on the floor

---Moves an arm's rotations towards those that put its palm on the floor.
---@param side table
---@param prop number[]
---@param socket sinew.Vec3 where the arm starts
---@param shoulder sinew.Quat in model space
---@param rotations table<string, sinew.Quat>
local function prop_arm(side, prop, socket, shoulder, rotations)
  local name, sign = side.name, side.sign
  local weight, x, lift, z, fingers_out = table.unpack(prop)
  local hinge = quat.axis_angle(Y, rad(-sign * 25)) * (shoulder * X)
  local upper_arm, forearm = bend(side.arm, vec3(x, WRIST_HEIGHT + lift, z) - socket, hinge, -1)
  local hand = quat.euler(rad(sign * fingers_out), rad(-85), rad(-sign * 90), "yxy")
  for joint, propped in pairs{
    [name.upper_arm] = shoulder:inverse() * upper_arm,
    [name.forearm] = upper_arm:inverse() * forearm,
    [name.hand] = forearm:inverse() * hand,
    [name.fingers] = quat.axis_angle(Z, rad(sign * 22)),
  } do
    rotations[joint] = rotations[joint]:slerp(propped, weight)
  end
end

---@param side table
---@param controls sinew.mannequin.Controls
---@param chest_position sinew.Vec3
---@param chest sinew.Quat
---@param rotations table<string, sinew.Quat>
local function pose_arm(side, controls, chest_position, chest, rotations)
  local name, sign = side.name, side.sign
  local swing, spread, twist, elbow = table.unpack(controls[name.arm])
  local palm_back, curl = table.unpack(controls[name.hand])
  -- The collar bone takes a share of the arm's movement.
  local collar = quat.euler(rad(-sign * 0.13 * swing), rad(sign * 0.14 * spread), 0, "yzx")
  local arm = quat.euler(rad(-swing), rad(sign * spread), rad(-sign * twist), "xzy")
  rotations[name.shoulder] = collar
  rotations[name.upper_arm] = collar:inverse() * arm
  rotations[name.forearm] = quat.axis_angle(X, rad(-elbow))
  rotations[name.hand] = quat.axis_angle(offset[name.hand], rad(sign * palm_back))
  rotations[name.fingers] = quat.axis_angle(Z, rad(-sign * curl))
  if controls[name.prop][1] > 0 then
    local shoulder = chest * collar
    local socket = chest_position + chest * offset[name.shoulder] + shoulder * offset[name.upper_arm]
    prop_arm(side, controls[name.prop], socket, shoulder, rotations)
  end
end

---@param angles number[]
---@return sinew.Quat
local function attitude(angles)
  return quat.euler(rad(angles[1]), rad(angles[2]), rad(angles[3]), "xzy")
end

---@param controls sinew.mannequin.Controls
---@return sinew.Vec3 hips, table<string, sinew.Quat> rotations each against its parent
local function solve(controls)
  local hips = vec3(table.unpack(controls.hips))
  local pelvis, chest, head = attitude(controls.pelvis), attitude(controls.chest), attitude(controls.head)
  local spine, neck = pelvis:slerp(chest, 0.5), chest:slerp(head, 0.5)
  local rotations = {
    hips = pelvis,
    spine = pelvis:inverse() * spine, chest = spine:inverse() * chest,
    neck = chest:inverse() * neck, head = neck:inverse() * head,
  }
  local chest_position = hips + pelvis * offset.spine + spine * offset.chest
  for _, side in ipairs(SIDES) do
    pose_leg(side, controls, hips, pelvis, rotations)
    pose_arm(side, controls, chest_position, chest, rotations)
  end
  return hips, rotations
end

---Makes a clip by asking for the controls at even times.
---@param duration number
---@param rate number keys a second
---@param controls_at fun(time: number): sinew.mannequin.Controls
---@return sinew.ClipOfModel
function posing.bake(duration, rate, controls_at)
  local times, tracks = {}, {}
  for _, joint in ipairs(skeleton.joints) do tracks[joint.name] = { times = times, rotations = {} } end
  tracks.hips.positions = {}
  local last = math.floor(duration * rate + 0.5)
  for key = 1, last + 1 do
    times[key] = duration * (key - 1) / last
    local hips, rotations = solve(controls_at(times[key]))
    tracks.hips.positions[key] = hips
    for _, joint in ipairs(skeleton.joints) do tracks[joint.name].rotations[key] = rotations[joint.name] end
  end
  return { duration = duration, tracks = tracks }
end

---One curve for each of a control's numbers, through the keys that set it.
---@param keys table[]
---@param control string
---@return (fun(time: number): number)[]
local function curves_of(keys, control)
  local times, rows, curves = {}, {}, {}
  for _, key in ipairs(keys) do
    local row = key[control] or (key.standing and posing.STANDING[control])
    if row then times[#times + 1], rows[#rows + 1] = key[1], row end
  end
  for i, standing in ipairs(posing.STANDING[control]) do
    local values = {}
    for k, row in ipairs(rows) do values[k] = row[i] or standing end
    curves[i] = #rows > 0 and curve.through(times, values) or function() return standing end
  end
  return curves
end

---Turns controls whose feet and angles are given on the ground into those of a body that is carried along it.
---@param controls sinew.mannequin.Controls
---@param ahead number metres along Z
---@param turn number degrees to the left
local function carry(controls, ahead, turn)
  local back = quat.axis_angle(Y, rad(-turn))
  local hips = controls.hips
  hips[1], hips[2], hips[3] = (back * vec3(table.unpack(hips))):unpack()
  for _, part in ipairs{ "pelvis", "chest", "head" } do controls[part][3] = controls[part][3] - turn end
  for _, side in ipairs(SIDES) do
    local foot = controls[side.name.foot]
    foot[1], foot[2], foot[3] = (back * vec3(foot[1], foot[2], foot[3] - ahead)):unpack()
    foot[4], foot[7] = foot[4] - side.sign * turn, foot[7] - 0.2 * side.sign * turn
  end
end

---Makes a clip from keys such as { 0.2, hips = { 0, 0.8, 0 } }. A key with `standing` sets every other control
---to the standing pose, and so does the end of a list that is cut short.
---`rate` is in keys a second, 30 by default. `carrier` gives how far ahead and round the controller has taken it.
---@param keys { rate: number?, carrier: (fun(time: number): number, number)?, [integer]: table }
---@return sinew.ClipOfModel
function posing.animate(keys)
  local channels, controls = {}, {}
  for control in pairs(posing.STANDING) do
    controls[control] = {}
    table.insert(channels, { values = controls[control], curves = curves_of(keys, control) })
  end
  return posing.bake(keys[#keys][1], keys.rate or 30, function(time)
    for _, channel in ipairs(channels) do
      for i, value_at in ipairs(channel.curves) do channel.values[i] = value_at(time) end
    end
    if keys.carrier then carry(controls, keys.carrier(time)) end
    return controls
  end)
end

return posing
