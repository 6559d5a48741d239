// The smallest OpenSceneGraph app that shows a cube. Only the time to compile it is measured.
#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>
#include <osgViewer/Viewer>

int main() {
  const osg::ref_ptr cube = new osg::MatrixTransform;
  cube->addChild(new osg::ShapeDrawable(new osg::Box));
  osgViewer::Viewer viewer;
  viewer.setSceneData(cube);
  return viewer.run();
}
