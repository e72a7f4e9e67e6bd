-- Each part of root motion is moved, posed or discarded without changing the others.
local vec3, quat = sinew.vec3, sinew.quat

local function yawed(angle) return quat.axis_angle({ 0, 1, 0 }, angle) end

sinew.test("travel goes where the clip has it, whatever becomes of the turn and the lift", function(t)
  local track = { times = { 0, 0.5, 1 }, positions = { { 0, 0, 0 }, { 0.5, 0.5, 1 }, { 1, 1, 2 } },
                  rotations = { quat(), yawed(math.pi / 4), yawed(math.pi / 2) } }
  local model = sinew.model{ joints = { { name = "root" }, { name = "top", parent = "root", position = { 0, 1, 0 } } },
                             clips = { go = { tracks = { root = track } } } }
  local choices = { true, false, "pose" }
  for case = 0, 26 do
    local travel, turn, lift = choices[case % 3 + 1], choices[case // 3 % 3 + 1], choices[case // 9 + 1]
    local what = ("travel %s, turn %s, lift %s"):format(travel, turn, lift)
    local hero = sinew.character{ model = model, controller = false }
    hero:play("go", { loop = false, root_motion = { travel = travel, turn = turn, lift = lift } })
    t:step(70)
    local position, rotation = hero:joint("root")
    t:near(hero.position, vec3(1, 0, 2) * (travel == true and 1 or 0) + vec3(0, lift == true and 1 or 0, 0), 0.01, what)
    t:near(position, vec3(1, 0, 2) * (travel and 1 or 0) + vec3(0, lift and 1 or 0, 0), 0.01, what)
    t:near(hero.yaw, turn == true and math.pi / 2 or 0, 0.01, what)
    t:near(rotation:angle_to(yawed(turn and math.pi / 2 or 0)), 0, 0.01, what)
    hero:destroy()
  end
end)
