-- Measures the skin of any model, and prints the result:
--
--   SINEW_MODEL=hero.glb [SINEW_YAW=180] [SINEW_WALK=Walk] sinew test tests/lua/character/any_model_test.lua
--
-- The yaw is in degrees. Without a walk of its own, a humanoid takes the mannequin's. With no model named, it
-- measures the horse among the shared files.
local fit = require("skin_fit")

sinew.test("the model keeps its skin on the ground", function(t)
  local path, walk = os.getenv("SINEW_MODEL"), os.getenv("SINEW_WALK")
  if not path then
    path, walk = (os.getenv("SINEW_SHARED") or "") .. "/cases/files/horse.glb", "Walk"
    local file = io.open(path)
    if not file then return t:skip("no model is named, and the shared files are absent") end
    file:close()
  elseif path:sub(1, 1) ~= "/" then
    path = os.getenv("PWD") .. "/" .. path
  end
  fit.check(fit.survey(t, fit.prepare(path, { yaw = math.rad(tonumber(os.getenv("SINEW_YAW")) or 0) }), walk))
end)
