---@meta

---The view. It is part of the simulation, so it replays and rewinds; in `sinew.draw` it is interpolated.
---@class sinew.camera
---@field position sinew.Vec3 Where the eye is. On a rig, setting it turns the rig to look from that side.
---@field target sinew.Vec3 The point that it looks at.
---@field forward sinew.Vec3 The unit direction that it looks in. Read-only.
---@field fov number The vertical field of view, in radians.
---@field orthographic? number The height that a view without perspective takes in, in metres. Nil for perspective.
---@field roll number Radians that the top of the view leans to the right. Starting a rig sets it to 0.
---@field yaw number Of the direction that it looks in; 0 is +Z, as for characters.
---@field pitch number Positive is up.
---@field mode "fixed"|"follow"|"orbit"|"first_person"|"fly" Read-only.
sinew.camera = {}

---@class sinew.CameraSteering
---@field yaw? number At first a character's own, or else the present one.
---@field pitch? number Positive is up.
---@field controls? boolean Whether the mouse and the right stick turn it. Default true.
---@field sensitivity? number Radians for each pixel that the mouse moves. Default 0.003.

---@class sinew.CameraBoom: sinew.CameraSteering
---@field distance? number Metres from the pivot. Default 6, or what suits a character's height.
---@field height? number Of the pivot above the subject. Default 0, or a character's chest.
---@field side? number Of the pivot to the right, for a view over the shoulder.
---@field smoothing? number Seconds in which the pivot catches up. Default 0.2.
---@field avoid_walls? boolean Whether it comes in front of static and kinematic bodies. Default true when following.

---@class sinew.CameraEyes: sinew.CameraSteering
---@field height? number Of the eye above the subject. Default 0, or a character's eyes.
---@field smoothing? number Seconds in which the eye catches up. Default 0.

---@class sinew.CameraFlight: sinew.CameraSteering
---@field speed? number Metres a second, and four times that with Shift. Default 8.

---@alias sinew.CameraSubject sinew.Character|sinew.Body|sinew.Vec3Like

---Follows a subject, ragdoll or not. Dragging with the right button, a captured mouse or the right stick turns it.
---@param subject sinew.CameraSubject? nil leaves the camera where it is, and ends any rig
---@param options? sinew.CameraBoom
function sinew.camera.follow(subject, options) end

---Circles a subject. Dragging with either button turns it, and the wheel zooms.
---@param subject sinew.CameraSubject
---@param options? sinew.CameraBoom
function sinew.camera.orbit(subject, options) end

---Looks from a subject's eyes. Of a character, only the shadow is drawn.
---@param subject sinew.CameraSubject
---@param options? sinew.CameraEyes
function sinew.camera.first_person(subject, options) end

---Flies freely from where it is, with W, A, S, D, Q and E or the left stick.
---@param options? sinew.CameraFlight
function sinew.camera.fly(options) end

---Takes the view of a level's camera, and ends any rig. Call it on each tick to follow one that moves.
---@param node sinew.SceneNode|sinew.Node
function sinew.camera.use(node) end

---A stick's direction as seen from the camera, on the horizontal plane. It keeps its length.
---@param x number to the right
---@param y number forward
---@return sinew.Vec3
function sinew.camera.on_ground(x, y) end

---The ray through a pixel.
---@param x number
---@param y number
---@return sinew.Vec3 origin
---@return sinew.Vec3 direction of length 1
function sinew.camera.ray(x, y) end

---What is at a pixel, up to 1000 m away: `physics.raycast` along its ray.
---@param x number
---@param y number
---@param filter? sinew.QueryFilter
---@return sinew.Hit?
function sinew.camera.pick(x, y, filter) end

---The pixel at which a point is drawn, or nil if it is behind the camera.
---@param point sinew.Vec3Like
---@return number? x
---@return number? y
function sinew.camera.to_screen(point) end
